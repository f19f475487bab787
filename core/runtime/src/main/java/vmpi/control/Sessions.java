package vmpi.control;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import vmpi.mca.Settings;

/** Joins the job that the environment variables name. */
public final class Sessions {
    /** The variables in which {@code mpirun} gives a rank its folder, name and incarnation. */
    public static final String FOLDER_VARIABLE = "VMPI_SESSION";

    public static final String NAME_VARIABLE = "VMPI_NAME";
    public static final String INCARNATION_VARIABLE = "VMPI_INCARNATION";

    /** Set under {@code mpirun --replay}. */
    public static final String OFFLINE_REPLAY_VARIABLE = "VMPI_OFFLINE_REPLAY";

    private Sessions() {}

    /** Call it once in a process, on the main thread. Without {@code mpirun} the process is a job by itself. */
    public static Session open() {
        String folder = System.getenv(FOLDER_VARIABLE);
        try {
            return folder == null ? alone() : join(Path.of(folder));
        } catch (IOException e) {
            throw new SoloSession().abort(1, "the mpirun that started this process is gone (" + e + ").");
        }
    }

    private static Session alone() {
        SoloSession session = new SoloSession();
        Optional<String> complaint = OtherLaunchers.complaint(System.getenv())
                .or(() -> DialectSearch.advice(new Throwable().getStackTrace())
                        .map(advice -> "this program is " + advice + "."));
        if (complaint.isPresent()) {
            throw session.abort(1, complaint.get());
        }
        return session;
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
            joined.recordEnding();
            return joined;
        }
        if (((Notice.Refused) answer).replaced()) {
            Runtime.getRuntime().halt(1);
        }
        return new SoloSession();
    }
}
