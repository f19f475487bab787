package vmpi.senderbased;

import java.util.concurrent.TimeUnit;
import java.util.function.IntToLongFunction;
import vmpi.jit.DontInline;
import vmpi.pml.Header;
import vmpi.pml.Interposer;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.MessageRecord;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.Geometry;
import vmpi.vprotocol.store.JournalReader;
import vmpi.vprotocol.store.JournalWriter;
import vmpi.vprotocol.store.Quota;

/**
 * Keeps the payload log within its quota. It trims what the receivers have released, asks them to save when it is half
 * full, moves aside the few messages that are still needed, and at the quota waits a while for one that takes checkpoints.
 */
final class PayloadTrimmer {
    private static final long LONGEST_WAIT_NS = TimeUnit.SECONDS.toNanos(10);
    private static final int NOBODY = -1;

    private final Interposer.Below below;
    private final RankLog log;
    private final PeerLogs peerLogs;
    private final PayloadIndex index;
    private final IntToLongFunction released;
    private final JournalWriter writer;
    private final JournalReader reader;
    private final Quota quota;
    private final long stepBytes;
    private final long reserveBytes;
    private final Header message = new Header();
    private final HeldMessages held;

    /** The log is trimmed again when it reaches this position. */
    private long nextTrimAt;

    /** Receivers have been asked to release the messages before this position. */
    private long askedUpTo;

    /** The receiver of the oldest message that cannot be trimmed. */
    private int slowestReceiver = NOBODY;

    /** False after a wait has timed out, until something has been trimmed. */
    private boolean mayWait = true;

    PayloadTrimmer(Interposer.Below below, RankLog log, PeerLogs peerLogs, PayloadIndex index) {
        this.index = index;
        this.released = peer -> peerLogs.of(peer).count(Ledger.Count.RELEASED);
        this.below = below;
        this.log = log;
        this.peerLogs = peerLogs;
        this.writer = log.writer(Journal.PAYLOADS);
        this.reader = log.reader(Journal.PAYLOADS);
        this.quota = log.quota();
        this.held = new HeldMessages(log, released);
        Geometry geometry = log.limits().geometry();
        this.stepBytes = Math.min(geometry.blockBytes() * 4L, quota.limitBytes() / 32);
        this.reserveBytes = 2 * stepBytes + Math.min(geometry.blockBytes() * 3L, quota.limitBytes() / 4);
    }

    /** Comes before a message of this length is logged. */
    void makeRoomFor(long length, boolean live) {
        if (writer.end() + length >= nextTrimAt && !log.isStopped()) {
            nextTrimAt = writer.end() + stepBytes;
            trimAndAsk(length);
            if (live) {
                awaitRelease(length);
            }
        }
    }

    /** The newest message always stays: a replay checks the trimmed ones against the digest in it. */
    void trim() {
        long position = writer.gapEnd();
        slowestReceiver = NOBODY;
        boolean jumped = false;
        while (reader.seek(position)) {
            MessageRecord.decode(reader, message);
            boolean isNewest = reader.next() >= writer.end();
            if (isNewest || message.number >= released.applyAsLong(message.peer)) {
                slowestReceiver = isNewest ? NOBODY : message.peer;
                position = message.locator;
                break;
            }
            position = jumped
                    ? reader.next()
                    : Math.max(
                            reader.next(),
                            Math.min(
                                    index.newest(),
                                    index.startOf(released, below.directory().size())));
            jumped = true;
        }
        mayWait |= position > writer.gapEnd();
        writer.trim(0, position);
        index.onTrimmed(position);
        held.trim();
    }

    /** A position before which every message has been seen by its receiver. */
    long firstUnseen() {
        return Math.max(
                writer.gapEnd(),
                index.startOf(
                        peer -> peerLogs.of(peer).refresh().count(Ledger.Count.SEEN),
                        below.directory().size()));
    }

    @DontInline
    private void trimAndAsk(long length) {
        trim();
        if (isCrowded(length) && askedUpTo > writer.gapEnd()) {
            long before = writer.gapEnd();
            writer.trim(0, held.takeOver());
            if (writer.gapEnd() > before) {
                mayWait = true;
                trim();
            }
        }
        if (isCrowded(length)) {
            boolean hasSaved = peerLogs.of(slowestReceiver).hasCheckpoint();
            log.explainFullness("; rank " + slowestReceiver
                    + (hasSaved ? " has not checkpointed lately" : " has never checkpointed"));
            if (askedUpTo <= writer.gapEnd()) {
                askForRelease();
            }
        }
    }

    private boolean isCrowded(long length) {
        return slowestReceiver != NOBODY
                && quota.usedBytes() + writer.unarchivedBytes() + length > quota.limitBytes() / 2;
    }

    private void askForRelease() {
        long limit = writer.gapEnd() + quota.limitBytes() / 4;
        for (askedUpTo = writer.gapEnd();
                askedUpTo < limit && reader.seek(askedUpTo) && reader.next() < writer.end();
                askedUpTo = reader.next()) {
            MessageRecord.decode(reader, message);
            log.ledger().raise(Ledger.Count.RELEASE_WANTED, message.peer, message.number + 1);
        }
    }

    /** The receiver may need this very message before it can save, so the wait times out. */
    @DontInline
    private void awaitRelease(long length) {
        long sinceNs = below.timer().nowNs();
        while (mayWait
                && quota.usedBytes() + writer.unarchivedBytes() + length + reserveBytes > quota.limitBytes()
                && slowestReceiver != NOBODY
                && slowestReceiver != log.rank()
                && peerLogs.of(slowestReceiver).saves()) {
            below.host().progress();
            below.idler().pause();
            long trimmed = writer.gapEnd();
            trimAndAsk(length);
            long nowNs = below.timer().nowNs();
            if (writer.gapEnd() > trimmed
                    || below.directory().anyRecovering()
                    || (slowestReceiver != NOBODY
                            && peerLogs.of(slowestReceiver).isReleasing())) {
                sinceNs = nowNs;
            }
            mayWait = nowNs - sinceNs < LONGEST_WAIT_NS;
        }
    }
}
