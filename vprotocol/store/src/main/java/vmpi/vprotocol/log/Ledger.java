package vmpi.vprotocol.log;

import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;
import org.agrona.concurrent.AtomicBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.Words;

/**
 * A rank's counts and positions, kept apart from its records so that a loss of those is noticed. Its current process
 * writes them, and any may read them. The offsets hold {@link Words}.
 *
 * <pre>
 *    0  format version
 *    8  which journals and items exist, and whether the seed does, as bits
 *   16  0 if the rank can recover by itself, 1 if it cannot, 2 if it has stopped logging
 *   24  length of the reason for that, whose UTF-8 text is at 256
 *   32  the oldest checkpoint from which the logs allow a replay; 0 for the top
 *   40  1 if the program takes checkpoints, 2 if it is saved in images
 *   48  its own size
 *   56  when the rank's first process that logs files began, in milliseconds since 1970; 0 if none has
 *   64  how many calls it has finished
 *   72  digest of those calls, if that count is even; at 80 if it is odd
 *   88  the {@linkplain #revision revision} of the rank's logs
 *   96  1 while it is {@linkplain #isRegenerating regenerating} its payload log; 2 once it has {@linkplain #isCatchingUp caught up} in that
 *  104  for its copy, which has no payload log: the size of that log's blocks, and at 112 how far it has been trimmed
 *  120  the number of its current {@link Run}
 *  128  1 while it {@linkplain #isReleasing saves for its senders}
 * 1024  64 bytes for each peer, with a word for each {@link Count}
 * </pre>
 */
public final class Ledger {
    /** What is counted for each peer. Only a restart of the whole job lowers these, unless they say otherwise. */
    public enum Count {
        /** Messages to the peer that are in the payload log. */
        SENT(0),
        /** One more than the highest number among the peer's messages that were matched or probed. */
        SEEN(8),
        /** The position in the event log after the latest event about a synchronous message from the peer. */
        SYNCHRONOUS_MATCHES(16),
        /** The peer's messages below this number were all received before the oldest retained checkpoint. */
        RELEASED(24),
        /** The payload log is filling, and the peer should save until it has released this many messages. */
        RELEASE_WANTED(32),
        /** The current process takes the peer's messages below this number from its log, in place of the transport. */
        READ_FROM_LOG(40),
        /**
         * The peer's messages below this number were all received before some checkpoint, or saved in it. It is on disk and in the copy
         * before {@link #RELEASED} reaches it, so it accounts for all that is trimmed, even after a power cut or a lost host.
         */
        CONSUMED(48),
        /** No count: which message the peer has last asked back, and the answer. See {@link Ledger#setVerdict}. */
        VERDICT(56);

        private final int offset;

        Count(int offset) {
            this.offset = offset;
        }
    }

    public static final String NAME = "ledger";

    /** The {@link #revision} of new logs. */
    public static final int NEWEST_REVISION = 1;

    private static final int FORMAT = 1;

    private static final int VERSION = 0;
    private static final int JOURNALS = 8;
    private static final int STATE = 16;
    private static final int REASON_LENGTH = 24;
    private static final int OLDEST_CHECKPOINT = 32;
    private static final int TAKES_CHECKPOINTS = 40;
    private static final int SIZE = 48;
    private static final int STARTED_MS = 56;
    private static final int CALLS = 64;
    private static final int DIGESTS = 72;
    private static final int REVISION = 88;
    private static final int REGENERATING = 96;
    private static final int PAYLOAD_BLOCK_BYTES = 104;
    private static final int PAYLOADS_TRIMMED = 112;
    private static final int RUN = 120;
    private static final int RELEASING = 128;
    private static final int REASON = 256;
    private static final int PEERS = 1024;
    private static final int PEER_BYTES = 64;

    /** The length of what {@link #describe} writes. */
    public static final int DESCRIPTION_BYTES = REASON + PEER_BYTES;

    /** Beside the bits of {@link Journal} and {@link Item}. */
    private static final int SEED_BIT = 32;

    private static final int REPLAYABLE = 0;
    private static final int NOT_REPLAYABLE = 1;
    private static final int STOPPED = 2;

    private final AtomicBuffer buffer;
    private final Words words;

    private Ledger(AtomicBuffer buffer, int rank) {
        this.buffer = buffer;
        this.words = new Words(buffer, "rank " + rank + "'s ledger");
    }

    /** Opens a rank's ledger for writing, or makes it with room for this many peers. */
    public static Ledger open(Disk disk, int rank, int peers) {
        Ledger existing = peek(disk, rank);
        int bytes = existing == null ? bytesFor(peers) : existing.buffer.capacity();
        Ledger ledger = new Ledger(disk.map(rank, NAME, bytes), rank);
        if (!ledger.words.hasVersion(VERSION, FORMAT)) {
            if (existing != null) {
                throw new DamagedLogException("rank " + rank + "'s ledger went missing as it was opened");
            }
            ledger.setRevision(NEWEST_REVISION);
            ledger.publish();
        }
        if (ledger.buffer.capacity() < bytesFor(peers)) {
            throw cutShort(rank);
        }
        return ledger;
    }

    /** Makes a ledger where there is none. It counts as missing until {@code filler} has returned. */
    public static void rebuild(Disk disk, int rank, int peers, Consumer<Ledger> filler) {
        Ledger ledger = new Ledger(disk.map(rank, NAME, bytesFor(peers)), rank);
        filler.accept(ledger);
        ledger.publish();
    }

    /** Opens a rank's ledger for reading; null if it has yet to make one. It makes that before any journal. */
    public static @Nullable Ledger peek(Disk disk, int rank) {
        Ledger ledger = find(disk, rank);
        if (ledger == null && Arrays.stream(Journal.values()).anyMatch(journal -> journal.exists(disk, rank))) {
            ledger = find(disk, rank);
            if (ledger == null) {
                throw new DamagedLogException("rank " + rank + "'s ledger is missing");
            }
        }
        return ledger;
    }

    private static @Nullable Ledger find(Disk disk, int rank) {
        AtomicBuffer buffer = disk.peek(rank, NAME);
        Ledger ledger = buffer == null ? null : new Ledger(buffer, rank);
        if (ledger == null || !ledger.words.hasVersion(VERSION, FORMAT)) {
            return null;
        }
        if (ledger.buffer.capacity() < ledger.words.get(SIZE)) {
            throw cutShort(rank);
        }
        return ledger;
    }

    private void publish() {
        words.set(SIZE, buffer.capacity());
        words.set(VERSION, FORMAT);
    }

    public static int bytesFor(int peers) {
        return PEERS + peers * PEER_BYTES;
    }

    /** Writes the words that concern one peer, for {@link #update}. Its counts come first, since they imply the journals. */
    public void describe(int peer, DataOutput out) throws IOException {
        ByteBuffer copy = ByteBuffer.allocate(DESCRIPTION_BYTES).order(ByteOrder.nativeOrder());
        for (int at = 0; at < DESCRIPTION_BYTES; at += Long.BYTES) {
            copy.putLong(buffer.getLongVolatile(at < PEER_BYTES ? bytesFor(peer) + at : at - PEER_BYTES));
        }
        out.write(copy.array());
    }

    /** Brings a remote peer's partial copy of a ledger up to date, and returns whether its own counts have changed. */
    public static boolean update(UnsafeBuffer partial, int peer, byte[] description) {
        boolean changed =
                !Arrays.equals(partial.byteArray(), bytesFor(peer), bytesFor(peer + 1), description, 0, PEER_BYTES);
        partial.putBytes(bytesFor(peer), description, 0, PEER_BYTES);
        partial.putBytes(0, description, PEER_BYTES, REASON);
        // The copy ends with the peer's counts, and must not be taken for a ledger that is cut short.
        new Words(partial, "a ledger's copy").set(SIZE, partial.capacity());
        return changed;
    }

    public long get(Count count, int peer) {
        return words.get(offset(count, peer));
    }

    public void raise(Count count, int peer, long value) {
        words.raise(offset(count, peer), value);
    }

    public void clear(Count count, int peer) {
        words.set(offset(count, peer), 0);
    }

    /**
     * What the rank logs, which stays the same for all its processes so that each can repeat the one before. At revision 0
     * serialised objects are logged as bytes, no send goes without a request, and the cancel of a send does nothing and is not logged.
     */
    public long revision() {
        return words.get(REVISION);
    }

    public void setRevision(long revision) {
        words.set(REVISION, revision);
    }

    /** Says whether the peer's message has been withdrawn. The peer may look this up once the withdrawal has matched. */
    public void setVerdict(int peer, long number, boolean withdrawn) {
        words.set(offset(Count.VERDICT, peer), verdict(number, withdrawn));
    }

    /** The word that {@link #setVerdict} stores. */
    public static long verdict(long number, boolean withdrawn) {
        return 2 * (number + 1) + (withdrawn ? 1 : 0);
    }

    /** Whether the rank has lost its payload log with its host, and has yet to log again all that its peers had got. */
    public boolean isRegenerating() {
        return words.get(REGENERATING) != 0;
    }

    public void setRegenerating(boolean regenerating) {
        words.set(REGENERATING, regenerating ? 1 : 0);
    }

    /** Whether it is regenerating, and has yet to repeat all that it is known to have done. It may need more of other ranks for that. */
    public boolean isCatchingUp() {
        return words.get(REGENERATING) == 1;
    }

    public void setCaughtUp() {
        words.set(REGENERATING, 2);
    }

    public void describePayloads(int blockBytes, long trimmedTo) {
        words.set(PAYLOAD_BLOCK_BYTES, blockBytes);
        words.set(PAYLOADS_TRIMMED, trimmedTo);
    }

    /** As last given to {@link #describePayloads}, like the next; 0 if never. */
    public int payloadBlockBytes() {
        return (int) words.get(PAYLOAD_BLOCK_BYTES);
    }

    public long payloadsTrimmedTo() {
        return words.get(PAYLOADS_TRIMMED);
    }

    public long run() {
        return words.get(RUN);
    }

    public void setRun(long number) {
        words.set(RUN, number);
    }

    public long oldestCheckpoint() {
        return words.get(OLDEST_CHECKPOINT);
    }

    public void setOldestCheckpoint(long sequence) {
        words.raise(OLDEST_CHECKPOINT, sequence);
    }

    public boolean takesCheckpoints() {
        return words.get(TAKES_CHECKPOINTS) == 1;
    }

    /** Whether it saves in either way, so that a sender may wait for it to release messages. */
    public boolean saves() {
        return words.get(TAKES_CHECKPOINTS) != 0;
    }

    /** Whether it is making the save that will release its senders' messages. They wait for that, however long it takes. */
    public boolean isReleasing() {
        return words.get(RELEASING) != 0;
    }

    public void setReleasing(boolean releasing) {
        words.set(RELEASING, releasing ? 1 : 0);
    }

    public void setSavesImages() {
        words.set(TAKES_CHECKPOINTS, 2);
    }

    public void setTakesCheckpoints() {
        words.set(TAKES_CHECKPOINTS, 1);
    }

    /** When the rank's first process that logs files began; 0 if none has. */
    public long startedMs() {
        return words.get(STARTED_MS);
    }

    public void setStartedMs(long epochMs) {
        words.set(STARTED_MS, epochMs);
    }

    public long calls() {
        return words.get(CALLS);
    }

    public int callDigest() {
        return (int) words.get(digestOffset(calls()));
    }

    public void setCalls(long calls, int digest) {
        Words both = words;
        both.set(digestOffset(calls), Integer.toUnsignedLong(digest));
        both.set(CALLS, calls);
    }

    /** Why this rank cannot recover by itself, if it cannot. */
    public Optional<String> obstacle() {
        if (words.get(STATE) == REPLAYABLE) {
            return Optional.empty();
        }
        byte[] text = new byte[(int) Math.min(words.get(REASON_LENGTH), PEERS - REASON)];
        buffer.getBytes(REASON, text);
        return Optional.of(new String(text, StandardCharsets.UTF_8));
    }

    /** Whether the rank has stopped logging, so that no rank can be replayed. */
    public boolean isStopped() {
        return words.get(STATE) == STOPPED;
    }

    void setObstacle(String reason, boolean stopped) {
        byte[] text = reason.getBytes(StandardCharsets.UTF_8);
        int length = Math.min(text.length, PEERS - REASON);
        buffer.putBytes(REASON, text, 0, length);
        words.set(REASON_LENGTH, length);
        words.raise(STATE, stopped ? STOPPED : NOT_REPLAYABLE);
    }

    public boolean has(Journal journal) {
        return (words.get(JOURNALS) & journal.bit) != 0;
    }

    public void add(Journal journal) {
        words.set(JOURNALS, words.get(JOURNALS) | journal.bit);
    }

    public boolean has(Item item) {
        return (words.get(JOURNALS) & item.bit) != 0;
    }

    public void add(Item item) {
        words.set(JOURNALS, words.get(JOURNALS) | item.bit);
    }

    /** Whether the rank has drawn the seed of its random numbers. */
    public boolean hasSeed() {
        return (words.get(JOURNALS) & SEED_BIT) != 0;
    }

    public void addSeed() {
        words.set(JOURNALS, words.get(JOURNALS) | SEED_BIT);
    }

    private static DamagedLogException cutShort(int rank) {
        return new DamagedLogException("rank " + rank + "'s ledger is cut short");
    }

    private static int offset(Count count, int peer) {
        return PEERS + peer * PEER_BYTES + count.offset;
    }

    private static int digestOffset(long calls) {
        return DIGESTS + (int) (calls & 1) * Long.BYTES;
    }
}
