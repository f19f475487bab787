package vmpi.vprotocol.replay;

import org.jspecify.annotations.Nullable;
import vmpi.control.Supervisor;
import vmpi.vprotocol.capture.files.FileState;
import vmpi.vprotocol.capture.strand.Capture;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.checkpoint.StartingPoint;
import vmpi.vprotocol.image.Images;
import vmpi.vprotocol.log.RankLog;

/**
 * What a protected rank logs in one process. It exists from before {@code main}, since a program may read a clock or a
 * file before it calls {@code Init}.
 *
 * @param capture its clocks, random numbers and other readings
 * @param files the files that the program uses
 * @param start the checkpoint that the process starts from; null for the top
 * @param images null if it neither saves nor restores any
 */
public record ProtectedState(
        RankLog log,
        Capture capture,
        FileState files,
        @Nullable Snapshot start,
        @Nullable Images images) {
    public ProtectedState {
        if (start != null) {
            capture.startsFrom(start);
        }
    }

    /** For a process that has no images. */
    public ProtectedState(RankLog log, Capture capture, FileState files, Supervisor supervisor) {
        this(log, capture, files, StartingPoint.find(log, supervisor), null);
    }
}
