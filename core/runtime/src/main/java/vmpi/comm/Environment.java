package vmpi.comm;

import org.jspecify.annotations.Nullable;
import vmpi.handle.Constants;
import vmpi.handle.Hints;
import vmpi.net.ThisHost;

/** What a program may ask about where and how it runs. */
public final class Environment {

    private static final int TAG_UB = 0;
    private static final int HOST = 1;
    private static final int IO = 2;
    private static final int WTIME_IS_GLOBAL = 3;
    private static final int APPNUM = 4;
    private static final int LASTUSEDCODE = 5;
    private static final int UNIVERSE_SIZE = 6;
    private static final int LAST_ERROR_CODE = 92;

    private Environment() {}

    /** The contents of {@code INFO_ENV}. */
    public static Hints hints(World world) {
        String[] command = System.getProperty("sun.java.command", "").split(" ", 2);
        Hints hints = new Hints();
        hints.describe("command", command[0]);
        hints.describe("argv", command.length > 1 ? command[1] : "");
        hints.describe("maxprocs", Integer.toString(world.everyone().size()));
        hints.describe("soft", Integer.toString(world.everyone().size()));
        hints.describe("host", ThisHost.name());
        hints.describe("arch", System.getProperty("os.arch"));
        hints.describe("wdir", System.getProperty("user.dir"));
        hints.describe("thread_level", "MPI_THREAD_" + world.threadLevel());
        return hints;
    }

    /** An attribute of a communicator. Every communicator has the predefined ones. */
    public static @Nullable Object attribute(Communicator communicator, int key) {
        World world = communicator.world();
        return switch (key) {
            case TAG_UB -> Integer.MAX_VALUE;
            case HOST -> Constants.PROC_NULL;
            case IO -> Constants.ANY_SOURCE;
            case WTIME_IS_GLOBAL -> false;
            case APPNUM -> world.origin().program();
            case LASTUSEDCODE -> LAST_ERROR_CODE;
            case UNIVERSE_SIZE ->
                Math.max(world.everyone().size(), Runtime.getRuntime().availableProcessors());
            default -> communicator.labels().get(world.keys(), key);
        };
    }
}
