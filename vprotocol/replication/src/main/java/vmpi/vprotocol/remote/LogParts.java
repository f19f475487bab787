package vmpi.vprotocol.remote;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import vmpi.vprotocol.copy.Copier;
import vmpi.vprotocol.copy.Replica;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.store.Disk;

/** What of a rank's logs is fetched: one of the constants here, or else the checkpoint of that number, with what its round needs. */
public final class LogParts {
    public static final long ALL = 0;
    public static final long UNDO_LOG = -1;

    private LogParts() {}

    /** As {@link LogClient#get}, from a folder on this host. */
    public static void copy(Path from, int rank, long part, LogLimits limits, Path into) throws IOException {
        Pipe pipe = Pipe.open();
        try (Disk disk = new FileDisk(into);
                Replica replica = new Replica(disk, rank, limits);
                DataInputStream batch =
                        new DataInputStream(new BufferedInputStream(Channels.newInputStream(pipe.source())))) {
            ByteArrayOutputStream description = new ByteArrayOutputStream();
            replica.describe(new DataOutputStream(description));
            FutureTask<Boolean> writer = new FutureTask<>(() -> {
                try (DataOutputStream out =
                        new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(pipe.sink())))) {
                    write(
                            from,
                            rank,
                            part,
                            limits,
                            new DataInputStream(new ByteArrayInputStream(description.toByteArray())),
                            out);
                    return true;
                }
            });
            // If that fails, the batch ends too early.
            new Thread(writer, "vmpi-log-copy").start();
            replica.apply(batch);
        }
    }

    static void write(Path from, int rank, long part, LogLimits limits, DataInput description, DataOutput out)
            throws IOException {
        try (Disk disk = new FileDisk(from)) {
            Copier copier = new Copier(disk, rank, limits, description);
            if (part == UNDO_LOG) {
                copier.leaveOutAllButUndo();
            } else if (part != ALL) {
                copier.leaveOutAllButRound(part);
            }
            copier.cut(limits.peers(), true);
            copier.write(out, part != UNDO_LOG);
        }
    }
}
