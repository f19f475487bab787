package vmpi.vprotocol.replay;

import java.util.concurrent.TimeUnit;
import vmpi.pml.Header;
import vmpi.pml.Interposer;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.MessageRecord;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Geometry;
import vmpi.vprotocol.store.JournalReader;
import vmpi.vprotocol.store.JournalWriter;
import vmpi.vprotocol.store.Quota;

/**
 * Keeps the payload log within its quota. It trims what the receivers have released, asks them to save when it is half
 * full, and at the quota waits a while for one that takes checkpoints.
 */
final class LogRoom {
    private static final long PATIENCE_NS = TimeUnit.SECONDS.toNanos(10);
    private static final int NOBODY = -1;

    private final Interposer.Below below;
    private final RankLog log;
    private final PeerLogs peerLogs;
    private final JournalWriter writer;
    private final JournalReader reader;
    private final Quota quota;
    private final long stepBytes;
    private final long reserveBytes;
    private final Header message = new Header();
    private long nextLook;
    private long askedUpTo;
    private int holder = NOBODY;
    private boolean patient = true;

    LogRoom(Interposer.Below below, RankLog log, PeerLogs peerLogs) {
        this.below = below;
        this.log = log;
        this.peerLogs = peerLogs;
        this.writer = log.writer(Journal.PAYLOADS);
        this.reader = log.reader(Journal.PAYLOADS);
        this.quota = log.quota();
        Geometry geometry = log.limits().geometry();
        this.stepBytes = Math.min(geometry.tailBytes() * 4L, quota.limitBytes() / 32);
        this.reserveBytes = 2 * stepBytes + Math.min(geometry.tailBytes() * 3L, quota.limitBytes() / 4);
    }

    /** Comes before a live send of this length. */
    void makeFor(long length) {
        if (writer.end() + length >= nextLook && !log.isStopped()) {
            nextLook = writer.end() + stepBytes;
            try {
                trimAndAsk(length);
                awaitRelease(length);
            } catch (DamagedLogException e) {
                throw log.damaged(e);
            }
        }
    }

    /** The newest message always stays: its digest vouches for those that a replay can no longer compare. */
    void trim() {
        long position = writer.gapEnd();
        holder = NOBODY;
        for (; reader.seek(position) && reader.next() < writer.end(); position = reader.next()) {
            MessageRecord.decode(reader, message);
            if (message.number >= peerLogs.of(message.peer).count(Ledger.Count.RELEASED)) {
                holder = message.peer;
                break;
            }
        }
        patient |= position > writer.gapEnd();
        writer.trim(0, position);
    }

    private void trimAndAsk(long length) {
        trim();
        if (holder != NOBODY && quota.usedBytes() + length > quota.limitBytes() / 2) {
            boolean released = peerLogs.of(holder).hasCheckpoint();
            log.explainFullness(
                    "; rank " + holder + (released ? " has not checkpointed lately" : " has never checkpointed"));
            if (askedUpTo <= writer.gapEnd()) {
                ask();
            }
        }
    }

    private void ask() {
        long limit = writer.gapEnd() + quota.limitBytes() / 4;
        for (askedUpTo = writer.gapEnd();
                askedUpTo < limit && reader.seek(askedUpTo) && reader.next() < writer.end();
                askedUpTo = reader.next()) {
            MessageRecord.decode(reader, message);
            log.ledger().raise(Ledger.Count.RELEASE_WANTED, message.peer, message.number + 1);
        }
    }

    /** The receiver may need this very message before it can save, so the wait has an end. */
    private void awaitRelease(long length) {
        long sinceNs = below.timer().nowNs();
        while (patient
                && quota.usedBytes() + length + reserveBytes > quota.limitBytes()
                && holder != NOBODY
                && holder != log.rank()
                && peerLogs.of(holder).takesCheckpoints()) {
            below.host().progress();
            below.idler().pause();
            long trimmed = writer.gapEnd();
            trimAndAsk(length);
            long nowNs = below.timer().nowNs();
            if (writer.gapEnd() > trimmed || below.directory().anyRecovering()) {
                sinceNs = nowNs;
            }
            patient = nowNs - sinceNs < PATIENCE_NS;
        }
    }
}
