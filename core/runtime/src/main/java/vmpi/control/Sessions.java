package vmpi.control;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import vmpi.mca.Settings;

/** This process's one session. It begins at the first call, which {@code mpirun}'s agent makes before {@code main}. */
public final class Sessions {
    /** The variables in which {@code mpirun} gives a rank its folder, name and incarnation. */
    public static final String FOLDER_VARIABLE = "VMPI_SESSION";

    public static final String NAME_VARIABLE = "VMPI_NAME";
    public static final String INCARNATION_VARIABLE = "VMPI_INCARNATION";

    /** Set under {@code mpirun --replay}. */
    public static final String ALONE_VARIABLE = "VMPI_ALONE";

    private static @Nullable Session session;
    private static @Nullable Ending ending;

    private Sessions() {}

    public static synchronized Session current() {
        if (session == null) {
            String folder = System.getenv(FOLDER_VARIABLE);
            try {
                session = folder == null ? new SoloSession() : join(Path.of(folder));
            } catch (IOException e) {
                throw new SoloSession().abort(1, "the mpirun that started this process is gone (" + e + ").");
            }
        }
        return session;
    }

    /** The program is about to exit with this status, which a wrapping script may hide. */
    public static synchronized void exitRequested(int status) {
        if (ending != null) {
            ending.exitRequested(status);
        }
    }

    private static Session join(Path folder) throws IOException {
        Uplink uplink = new Uplink(folder);
        Notice answer = uplink.greet(new Report.Hello(
                requireNonNull(System.getenv(NAME_VARIABLE)),
                Integer.parseInt(System.getenv(INCARNATION_VARIABLE)),
                ProcessHandle.current().pid(),
                Settings.of(System.getProperties()).asMap()));
        if (answer instanceof Notice.Welcome welcome) {
            LaunchedSession joined = new LaunchedSession(uplink, welcome);
            ending = new Ending(uplink, joined);
            return joined;
        }
        if (((Notice.Refused) answer).replaced()) {
            Runtime.getRuntime().halt(1);
        }
        return new SoloSession();
    }
}
