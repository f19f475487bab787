package vmpi.vprotocol.copy;

import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.AtomicBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;
import vmpi.timer.Timer;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.Run;
import vmpi.vprotocol.log.Testimony;
import vmpi.vprotocol.store.ArchiveReader;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.RemoteTail;

/** The ledger and journals of one peer on another host, as last seen. One thread at a time uses it. */
final class RemoteLog {
    private static final long SHORTEST_REST_NS = TimeUnit.MILLISECONDS.toNanos(2);

    private final int peer;
    private final int self;
    private final LogQueries asker;
    private final Timer timer;
    private final long longestRestNs;
    private final UnsafeBuffer ledger;
    private final Map<String, RemoteTail> tails = new HashMap<>();
    private boolean exists;
    private Run ownRun = Run.NONE;
    private long restNs;
    private long seenNs;

    RemoteLog(int peer, int self, LogQueries asker, Timer timer, long longestRestNs) {
        this.peer = peer;
        this.self = self;
        this.asker = asker;
        this.timer = timer;
        this.seenNs = timer.nowNs();
        this.longestRestNs = longestRestNs;
        this.ledger = new UnsafeBuffer(new byte[Ledger.bytesFor(self + 1)]);
    }

    /** While nothing that concerns this rank changes, it looks less and less often. */
    void refresh(boolean now) {
        if (now || timer.nowNs() - seenNs >= restNs) {
            ask(this::askForState, this::readState);
            seenNs = timer.nowNs();
        }
    }

    @Nullable
    AtomicBuffer peek(String name) {
        refresh(false);
        if (name.equals(Ledger.NAME)) {
            return exists ? ledger : null;
        }
        RemoteTail tail = tails.get(name);
        return tail == null ? null : tail.buffer();
    }

    /**
     * As {@link ArchiveReader#read}. A host may answer that bytes are gone and then be lost, with a copy that has yet to trim them. That would look
     * like damage, so it asks twice.
     */
    int read(String journal, long position, MutableDirectBuffer into, int maxLength) {
        try {
            return readOnce(journal, position, into, maxLength);
        } catch (DamagedLogException e) {
            return readOnce(journal, position, into, maxLength);
        }
    }

    Testimony testimony() {
        List<Testimony> answers = new ArrayList<>();
        ask(
                out -> {
                    out.writeByte(LogQueryHandler.TESTIMONY);
                    out.writeInt(peer);
                    out.writeInt(self);
                },
                in -> answers.add(Testimony.read(in)));
        // An earlier run may be from a host that is gone, and depend on choices that this rank has lost.
        ownRun = Run.NONE;
        refresh(true);
        return answers.get(0);
    }

    /** It comes with the peer's state, since the host that has shown a message may be gone by the next question. */
    Run run() {
        return ownRun;
    }

    private int readOnce(String journal, long position, MutableDirectBuffer into, int maxLength) {
        int[] length = new int[1];
        try {
            ask(
                    out -> {
                        out.writeByte(LogQueryHandler.BYTES);
                        out.writeInt(peer);
                        out.writeByte(LogQueryHandler.SHARED.stream()
                                .map(Journal::fileName)
                                .toList()
                                .indexOf(journal));
                        out.writeLong(position);
                        out.writeLong(position + maxLength);
                    },
                    in -> {
                        length[0] = Math.min(in.readInt(), maxLength);
                        in.readFully(requireNonNull(into.byteArray()), into.wrapAdjustment(), length[0]);
                    });
            return length[0];
        } catch (DamagedLogException e) {
            // The reader looks whether they have just been trimmed away.
            refresh(true);
            throw e;
        }
    }

    private void ask(LogQueries.Part<DataOutput> question, LogQueries.Part<DataInput> answer) {
        asker.ask(peer, question, in -> {
            String error = in.readUTF();
            if (!error.isEmpty()) {
                throw new DamagedLogException(error);
            }
            answer.run(in);
        });
    }

    private void askForState(DataOutput out) throws IOException {
        out.writeByte(LogQueryHandler.STATE);
        out.writeInt(peer);
        out.writeInt(self);
        out.writeLong(ownRun.number());
        out.writeInt(ownRun.bytes().length);
    }

    /** Nothing is taken over until all has arrived, so the journals always hold what the ledger counts. */
    private void readState(DataInput in) throws IOException {
        boolean changed = false;
        if (in.readBoolean()) {
            byte[] description = new byte[Ledger.DESCRIPTION_BYTES];
            in.readFully(description);
            ownRun = ownRun.or(Run.read(in));
            for (Journal journal : LogQueryHandler.SHARED) {
                if (in.readBoolean()) {
                    tails.computeIfAbsent(journal.tailName(), name -> new RemoteTail())
                            .update(in);
                }
            }
            changed = Ledger.update(ledger, self, description);
            exists = true;
        }
        restNs = Math.min(longestRestNs, SHORTEST_REST_NS + (changed ? 0 : restNs + restNs / 4));
    }
}
