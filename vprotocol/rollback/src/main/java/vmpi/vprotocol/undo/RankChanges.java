package vmpi.vprotocol.undo;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;

/**
 * One rank's undo log, as a restart reads it.
 *
 * @param clockOffsetNs how far its host's clock is ahead of this one
 * @param lost the newest interval that cannot be undone, for this {@code reason}; 0 if all can
 * @param powerBackNs when its host came back from a power cut that may have torn the log; 0 if there has been none
 */
record RankChanges(
        int rank,
        HostFiles hostFiles,
        long clockOffsetNs,
        RankHistory history,
        long lost,
        String reason,
        long powerBackNs) {
    /** As {@code lost}: nothing can be undone. */
    static final long ALL = Long.MAX_VALUE;

    static RankChanges read(Disk disk, Path jobFolder, int rank, HostFiles hostFiles, long clockOffsetNs)
            throws IOException {
        boolean hasGivenUp = false;
        try {
            UndoSlots slots = UndoSlots.peek(disk, rank);
            hasGivenUp = slots != null && slots.lost() != 0;

            if (slots == null || (slots.journalEnd() == 0 && slots.lost() == 0 && hostFiles.hasChanged(rank))) {
                throw new DamagedLogException("it is missing (lost, or never made for lack of room)");
            }
            RankHistory history = HistoryReader.read(disk, rank, slots);
            if (slots.powerBackNs() != 0 && slots.isUnforced()) {
                String reason =
                        "the power was cut while it was changing files faster than its undo log is forced to disk"
                                + history.all()
                                        .max(Comparator.comparingLong(image -> image.id))
                                        .map(image -> ", after " + image.path)
                                        .orElse("");
                return new RankChanges(rank, hostFiles, clockOffsetNs, history, ALL, reason, slots.powerBackNs());
            }
            return new RankChanges(
                    rank, hostFiles, clockOffsetNs, history, slots.lost(), slots.reason(), slots.powerBackNs());
        } catch (DamagedLogException e) {
            boolean matters = hasGivenUp
                    || ChangedFlag.isRaised(jobFolder, rank)
                    || hostFiles.hasChanged(rank)
                    || disk.peek(rank, Journal.UNDO.tailName()) != null;
            String reason = "its undo log cannot be read, since " + e.getMessage();
            return new RankChanges(rank, hostFiles, clockOffsetNs, new RankHistory(), matters ? ALL : 0, reason, 0);
        }
    }

    /** Whether all its changes from this interval on can be undone, and no others with them. */
    boolean reaches(long interval) {
        return (lost == 0 || lost < interval) && (interval == RankHistory.TOP || interval >= history.released);
    }

    /** One of its times, by this host's clock. */
    long common(long ownNs) {
        return ownNs - clockOffsetNs;
    }
}
