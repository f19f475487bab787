package vmpi.vprotocol.job;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import vmpi.mca.Settings;
import vmpi.pml.Header;
import vmpi.pml.HostState;
import vmpi.vprotocol.checkpoint.CheckpointStore;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.log.EventRecord;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.log.MessageRecord;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.JournalReader;

/** Reads all of a job's logs, in constant memory, and checks them against their checksums and against each other. */
public final class Audit {
    private final Disk disk;
    private final int ranks;
    private final LongConsumer progress;
    private final Map<Integer, Ledger> ledgers = new HashMap<>();

    public Audit(Disk disk, int ranks) {
        this(disk, ranks, bytes -> {});
    }

    /** {@code progress} is told the length of each entry that has been checked. */
    public Audit(Disk disk, int ranks, LongConsumer progress) {
        this.progress = progress;
        this.disk = disk;
        this.ranks = ranks;
    }

    /** What is wrong and where, with at most one entry for each journal. */
    public List<String> faults() {
        List<String> faults = new ArrayList<>();
        for (int rank = 0; rank < ranks; rank++) {
            for (Journal journal : Journal.values()) {
                try {
                    check(rank, journal);
                } catch (DamagedLogException e) {
                    faults.add(e.getMessage());
                }
            }
        }
        return faults.stream().distinct().toList();
    }

    private void check(int rank, Journal journal) {
        if (journal == Journal.EVENTS) {
            checkMatchesCounted(rank);
        }
        JournalReader reader = journal.read(disk, rank);
        if (reader != null) {
            reader.fromArchive().verifyCounts();
        }
        if (journal == Journal.PAYLOADS) {
            checkChannels(rank, reader);
        } else if (reader != null) {
            EventRecord event = new EventRecord();
            for (long position = 0; reader.seek(position); position = reader.next()) {
                verify(reader);
                if (journal == Journal.EVENTS && event.decode(reader.head()).namesMessage()) {
                    checkNamed(rank, event);
                }
            }
        }
    }

    /** A sender that has missed an acknowledgement reads the event log up to the position in the ledger. */
    private void checkMatchesCounted(int rank) {
        long counted = IntStream.range(0, ranks)
                .mapToLong(peer -> count(rank, Ledger.Count.SYNCHRONOUS_MATCHES, peer))
                .max()
                .orElse(0);
        JournalReader events = Journal.EVENTS.read(disk, rank);
        if (counted > (events == null ? 0 : events.end())) {
            throw new DamagedLogException("rank " + rank + "'s event log ends before a match that its ledger counts");
        }
    }

    /** The counts are read before the log, so that this holds for a running job too. */
    private void checkChannels(int sender, @Nullable JournalReader reader) {
        long[] claimed = new long[ranks];
        long[] logged = new long[ranks];
        Arrays.setAll(
                claimed,
                peer -> Math.max(count(sender, Ledger.Count.SENT, peer), count(peer, Ledger.Count.SEEN, sender)));
        long[] sent = new long[ranks];
        Arrays.setAll(sent, peer -> count(sender, Ledger.Count.SENT, peer));
        long[] held = countHeld(sender);
        Header message = new Header();
        for (long position = 0; reader != null && reader.seek(position); position = reader.next()) {
            verify(reader);
            int peer = MessageRecord.decode(reader, message).peer;
            // A running rank may have moved more meanwhile.
            if (message.number > Math.max(logged[peer], held[peer])) {
                held = countHeld(sender);
            }
            requireLogged(sender, peer, message.number, Math.max(logged[peer], held[peer]), true);
            logged[peer] = message.number + 1;
        }
        for (int peer = 0; peer < ranks; peer++) {
            // Only what was sent can have been trimmed. A power cut may have taken the rest from under a checkpoint.
            long wanted = isRegenerating(sender) ? sent[peer] : claimed[peer];
            boolean trimmed = reader != null && reader.retainedFrom(0) > 0 && sent[peer] >= wanted;
            // Trimming takes the oldest, so what should follow on a message that is still there has been lost.
            long found = Math.max(logged[peer], held[peer]);
            boolean mayBeAbsent =
                    (trimmed && logged[peer] == 0) || (wanted > found && wereNeverLogged(sender, peer, wanted, reader));
            requireLogged(sender, peer, wanted, found, mayBeAbsent);
        }
    }

    /**
     * Whether the sender's oldest checkpoint has sent so many messages, and its log has lost nothing up to there. Any that are missing
     * were then sent while the log was full, before the job restarted from that checkpoint.
     */
    private boolean wereNeverLogged(int sender, int receiver, long count, @Nullable JournalReader log) {
        Ledger ledger = Ledger.peek(disk, sender);
        if (ledger == null || log == null || ledger.oldestCheckpoint() == 0) {
            return false;
        }
        try {
            Snapshot oldest = new CheckpointStore(disk, sender, LogLimits.of(Settings.DEFAULTS))
                    .snapshot(ledger.oldestCheckpoint());
            List<HostState.Channel> channels = oldest.host().channels();
            return oldest.now().payloads() <= log.end()
                    && receiver < channels.size()
                    && channels.get(receiver).sent() >= count;
        } catch (DamagedLogException e) {
            return false;
        }
    }

    /** By receiver, one more than the number of its last message among the sender's held ones. */
    private long[] countHeld(int sender) {
        long[] counts = new long[ranks];
        JournalReader reader = Journal.HELD.read(disk, sender);
        Header message = new Header();
        for (long position = 0; reader != null && reader.seek(position); position = reader.next()) {
            int peer = MessageRecord.decode(reader, message).peer;
            requireLogged(sender, peer, message.number, counts[peer], true);
            counts[peer] = message.number + 1;
        }
        return counts;
    }

    private boolean isRegenerating(int rank) {
        Ledger ledger = Ledger.peek(disk, rank);
        return ledger != null && ledger.isRegenerating();
    }

    /** Messages may be absent only if their receiver has saved since, or their sender had stopped logging. */
    private void requireLogged(int sender, int receiver, long wanted, long logged, boolean trimmed) {
        long had = Math.max(logged, trimmed ? count(receiver, Ledger.Count.CONSUMED, sender) : 0);
        if (wanted > had && !hasStopped(sender)) {
            throw new DamagedLogException(
                    "rank " + sender + "'s log lacks its message " + had + " to rank " + receiver);
        }
    }

    private void verify(JournalReader entry) {
        entry.verifyBody();
        progress.accept(entry.next() - entry.position());
    }

    private void checkNamed(int rank, EventRecord event) {
        if (event.number >= count(rank, Ledger.Count.SEEN, event.peerOrIndex)) {
            throw new DamagedLogException("rank " + rank + "'s call " + event.position + " names message "
                    + event.number + " from rank " + event.peerOrIndex + ", which its ledger does not count");
        }
    }

    private boolean hasStopped(int rank) {
        Ledger ledger = Ledger.peek(disk, rank);
        return ledger != null && ledger.isStopped();
    }

    private long count(int rank, Ledger.Count count, int peer) {
        Ledger ledger = ledgers.computeIfAbsent(rank, key -> Ledger.peek(disk, rank));
        return ledger == null ? 0 : ledger.get(count, peer);
    }
}
