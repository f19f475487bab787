package vmpi.control;

import java.util.List;
import vmpi.mca.Setting;

/** Two APIs share the package {@code mpi}, each in a jar of its own that has all the rest of vmpi too. */
public enum Dialect {
    OPEN_MPI("vmpi.jar", "Open MPI's API", "mpirun"),
    MPJ("mpj.jar", "mpiJava or MPJ Express", "mpjrun");

    public static final Setting<String> SETTING = Setting.oneOf(
            "mpi.dialect",
            List.of("auto", "open-mpi", "mpj"),
            "The API that the program is written for. mpirun finds that out, unless a script starts the JVM.");

    private final String jar;
    private final String description;
    private final String launcher;

    Dialect(String jar, String description, String launcher) {
        this.jar = jar;
        this.description = description;
        this.launcher = launcher;
    }

    /** That of the jar which this class has come from. */
    public static Dialect own() {
        try {
            Class.forName("vmpi.mpj.Starter", false, Dialect.class.getClassLoader());
            return MPJ;
        } catch (ClassNotFoundException e) {
            return OPEN_MPI;
        }
    }

    public Dialect other() {
        return this == MPJ ? OPEN_MPI : MPJ;
    }

    public String jar() {
        return jar;
    }

    /** What to tell a user whose program needs this dialect, and has the other. */
    String advice() {
        return "written for " + description + ": run it with " + launcher + ", or with vmpi's " + jar + " in place of "
                + other().jar;
    }
}
