package vmpi.vprotocol.undo;

import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;
import vmpi.control.Report;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.JournalReader;

/**
 * Sends a rank's undo log to the folder in which its job is gathered, ahead of each change that the log is needed for. A job
 * that continues from there has lost its hosts' disks, and must still undo what it did after the checkpoints. Tallies change
 * with every write, and so only go along with other entries.
 */
final class UndoSender {
    private static final int FRAME_BYTES = 1 << 20;

    private final RankLog log;
    private final UndoSlots slots;
    private final boolean isGathered;
    private @Nullable JournalReader journal;
    private long sent = -1;
    private long neededFrom;
    private volatile boolean due;

    UndoSender(RankLog log, UndoSlots slots) {
        this.log = log;
        this.slots = slots;
        this.isGathered = log.supervisor().gatherFolder().isPresent();
    }

    /** The log has got something without which the next change could not be undone. */
    void onEntry() {
        due = isGathered;
    }

    /** Any thread may ask, with no lock. */
    boolean isDue() {
        return due;
    }

    /** The latest interval up to which the log may merge its intervals. */
    long mergeLimit() {
        return isGathered ? neededFrom : Long.MAX_VALUE;
    }

    void sendIfDue() {
        if (!due) {
            return;
        }
        if (journal == null && slots.journalEnd() > 0) {
            journal = Journal.UNDO.readRegardless(log.disk(), log.rank());
        }
        JournalReader reader = journal;
        boolean anew = sent < (reader == null ? 0 : reader.gapEnd());
        long position = anew ? 0 : sent;
        boolean more;
        do {
            ByteArrayOutputStream entries = new ByteArrayOutputStream();
            for (; reader != null && entries.size() < FRAME_BYTES && reader.seek(position); position = reader.next()) {
                entries.writeBytes(GatheredUndo.entry(reader));
            }
            more = reader != null && position < reader.end();
            neededFrom = log.supervisor()
                    .keepUndo(new Report.UndoFrame(anew, more, GatheredUndo.frame(slots, entries.toByteArray())));
            anew = false;
        } while (more);
        sent = position;
        due = false;
    }
}
