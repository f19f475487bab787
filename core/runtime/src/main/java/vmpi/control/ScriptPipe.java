package vmpi.control;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A pipe that the rank's script has put between this JVM's standard output and {@code mpirun}, as in {@code java Main | tee log}. */
final class ScriptPipe {
    static final boolean EXISTS = find();

    private static final long PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final int MOST_PAUSES = 200;

    private ScriptPipe() {}

    /** Gives the program at the other end time to pass on what has been printed. One that buffers may still hold some. */
    static void drain() {
        try {
            FileInputStream pipe = new FileInputStream(FileDescriptor.out);
            for (int pauses = 0; pipe.available() > 0 && pauses < MOST_PAUSES; pauses++) {
                LockSupport.parkNanos(PAUSE_NS);
            }
            LockSupport.parkNanos(PAUSE_NS);
        } catch (IOException closed) {
            // Nothing more will come.
        }
    }

    /** The script leads the rank's process group, and has the pipe that {@code mpirun} reads. */
    private static boolean find() {
        try {
            String stat = Files.readString(Path.of("/proc/self/stat"), StandardCharsets.ISO_8859_1);
            String group = stat.substring(stat.lastIndexOf(')')).split(" ", -1)[3];
            Path own = Files.readSymbolicLink(Path.of("/proc/self/fd/1"));
            return own.toString().startsWith("pipe:")
                    && !own.equals(Files.readSymbolicLink(Path.of("/proc", group, "fd/1")));
        } catch (IOException notLinux) {
            return false;
        }
    }
}
