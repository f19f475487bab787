package programs;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/** Holds a program back for as long as its test keeps a file in the working directory, so that a kill cannot be late. */
public final class Hold {
    /** Lies before a program's last line of output. */
    public static final String END = "end";

    public static final String MIDDLE = "middle";
    public static final String START = "start";

    private Hold() {}

    /** Whether the test has put a file into the working directory by now. Nothing under {@code /proc} is replayed. */
    public static boolean isThere(String name) {
        return Files.exists(Path.of("/proc/self/cwd", name));
    }

    public static void pass(String name) {
        while (isThere(name + ".closed")) {
            LockSupport.parkNanos(5_000_000);
        }
    }
}
