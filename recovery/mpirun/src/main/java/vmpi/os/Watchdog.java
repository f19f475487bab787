package vmpi.os;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;

/**
 * A small shell process that signals process groups, which Java cannot. When its input ends, however {@code mpirun} has
 * died, it kills the groups that are left and removes the session's shared memory.
 */
public final class Watchdog implements AutoCloseable {
    private static final String SCRIPT = """
            trap '' HUP INT TERM TSTP USR1 USR2
            groups=' '
            while read -r order group signal; do
              case $order in
                watch) groups="$groups$group " ;;
                signal) kill -s "$signal" -- "$group" ;;
                forget) groups="${groups%% $group *} ${groups#* $group }" ;;
              esac
            done
            for group in $groups; do kill -s KILL -- "-$group" || kill -s KILL "$group"; done
            rm -rf "$1" || { sleep 1; rm -rf "$1"; }
            """;

    private final Process process;
    private final PrintStream orders;

    public Watchdog(Path session) throws IOException {
        process = ProcessGroups.inOwnSession(
                        new ProcessBuilder("/bin/sh", "-c", SCRIPT, "vmpi-watchdog", session.toString()))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        orders = new PrintStream(process.getOutputStream(), true, UTF_8);
    }

    void watch(long group) {
        orders.println("watch " + group);
    }

    /** A negative target is a group. */
    public void signal(String name, long target) {
        orders.println("signal " + target + " " + name);
    }

    void forget(long group) {
        orders.println("forget " + group);
    }

    @Override
    public void close() {
        orders.close();
        process.onExit().join();
    }
}
