package vmpi.vprotocol.copy;

import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import vmpi.name.Directory;
import vmpi.pml.Gate;
import vmpi.pml.Host;
import vmpi.vprotocol.log.Copies;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.DiskFullException;
import vmpi.vprotocol.store.JournalReader;
import vmpi.vprotocol.store.JournalWriter;
import vmpi.vprotocol.store.PackedHead;

/** A running rank's {@link Copies}: it sends its logs on to the host that keeps their copy (the keeper), and waits until it has them. */
public final class Mirror implements Copies {
    /** The way to the {@link Replica}. */
    public interface Line {
        /** Connects to the current keeper, unless that has been done. Returns whether the connection is new. */
        boolean connect() throws IOException;

        DataInput in();

        DataOutput out();

        /**
         * Returns once the batch that has been written has been applied.
         *
         * @throws DiskFullException if the keeper has no room
         */
        void confirm() throws IOException;

        /** The connection has failed. */
        void drop();
    }

    private static final long NO_CHECKPOINT = Long.MAX_VALUE;

    private final RankLog log;
    private final Directory directory;
    private final Line line;
    private final Riding riding;

    private volatile @Nullable Gate gate;
    private volatile Object clocks = new Object();
    private volatile Object files = new Object();
    private @Nullable Copier copier;
    private boolean keeperIsFull;
    private @Nullable JournalReader payloads;
    private @Nullable JournalWriter payloadWriter;
    private volatile boolean hasOutcome = true;

    public Mirror(RankLog log, Directory directory, Line line) {
        this.log = log;
        this.directory = directory;
        this.line = line;
        this.riding = new Riding(log, directory.worldSize());
    }

    @Override
    public void stabilize() {
        if (!log.isStopped()) {
            copy(NO_CHECKPOINT);
        }
    }

    @Override
    public void stabilizeCheckpoints(long payloadsFrom) {
        if (!log.isStopped()) {
            copy(payloadsFrom);
        }
    }

    @Override
    public void onOutcome() {
        hasOutcome = true;
    }

    @Override
    public void onChoice(PackedHead event, long position) {
        if (!riding.onChoice(event, position)) {
            hasOutcome = true;
        }
    }

    @Override
    public void onMiss() {
        riding.onMiss();
    }

    @Override
    public void beforeSend(int peer) {
        if (!hasOutcome && riding.prepareFor(peer)) {
            payloadWriter().markCopied();
        } else {
            stabilize();
        }
    }

    @Override
    public void sendRider(int peer, Host host) {
        riding.sendTo(peer, host);
    }

    @Override
    public void onReset(int peer) {
        riding.onReset(peer);
    }

    @Override
    public void hold(int peer, long run, int offset, byte[] bytes, int length) {
        riding.hold(peer, run, offset, bytes, length);
    }

    @Override
    public synchronized void guardWith(Gate gate) {
        this.gate = gate;
    }

    @Override
    public void guardClocksWith(Object monitor) {
        clocks = monitor;
    }

    @Override
    public void guardFilesWith(Object monitor) {
        files = monitor;
    }

    /** The undo log goes on when the others have stopped, and so does its copy. */
    @Override
    public void stabilizeFromOutside() {
        synchronized (this) {
            if (gate == null) {
                copy(NO_CHECKPOINT);
                return;
            }
        }
        requireNonNull(gate).visit(() -> copy(NO_CHECKPOINT));
    }

    /** {@code payloadsFrom} is what a new checkpoint needs, if there is one. */
    private synchronized void copy(long payloadsFrom) {
        while (!keeperIsFull) {
            try {
                attempt(payloadsFrom);
                return;
            } catch (IOException e) {
                line.drop();
            } catch (DiskFullException e) {
                keeperIsFull = true;
                log.stop(e);
            } catch (DamagedLogException e) {
                throw log.damaged(e);
            }
        }
    }

    private void attempt(long payloadsFrom) throws IOException {
        boolean fresh = line.connect();
        if (fresh || copier == null) {
            copier = new Copier(log.disk(), log.rank(), log.limits(), line.in());
            copier.leaveOutPayloads();
        }
        boolean checkpoints = payloadsFrom != NO_CHECKPOINT;
        if (payloads == null && log.ledger().has(Journal.PAYLOADS)) {
            payloads = Journal.PAYLOADS.readRegardless(log.disk(), log.rank());
        }
        if (payloads != null) {
            log.ledger().describePayloads(payloads.blockBytes(), payloads.gapEnd());
            // Earlier checkpoints that the keeper lacks count only with all of the log.
            copier.addPayloads(
                    payloads, fresh && copier.countMissingCheckpoints() > (checkpoints ? 1 : 0) ? 0 : payloadsFrom);
        }
        hasOutcome = false;
        riding.beforeCopy();
        boolean changed;
        Object monitor = clocks;
        Object filesMonitor = files;
        synchronized (monitor) {
            synchronized (filesMonitor) {
                changed = copier.cut(directory.size(), checkpoints || fresh);
            }
        }
        if (changed) {
            copier.write(line.out(), checkpoints || fresh);
            line.confirm();
        }
        if (gate != null) {
            payloadWriter().markCopied();
            log.writer(Journal.EVENTS).markCopied();
        }
    }

    private JournalWriter payloadWriter() {
        if (payloadWriter == null) {
            payloadWriter = log.writer(Journal.PAYLOADS);
        }
        return payloadWriter;
    }
}
