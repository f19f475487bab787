package vmpi.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import vmpi.cluster.HostAssignment;
import vmpi.cluster.Hosts;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Units;

/** The options that hold for one run of {@code mpirun}, and are not kept with the job. */
final class RunOptions {
    private static final String TIMEOUT_VARIABLE = "MPIEXEC_TIMEOUT";

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description =
                    "End the job after so long, with status 110. A protected job saves first, and can be resumed.")
    private @Nullable String timeout;

    @Option(names = "--get-stack-traces", description = "At the time-out, print every rank's threads.")
    private boolean stackTraces;

    @Option(names = "--display-map", description = "Print which ranks each host gets.")
    private boolean displayMap;

    @Option(names = "--display-allocation", hidden = true)
    private boolean displayAllocation;

    @Option(names = "--do-not-launch", description = "Print that, and start no rank.")
    private boolean doNotLaunch;

    @Option(
            names = "--report-pid",
            paramLabel = "FILE",
            description = "Write mpirun's process id to a file, to standard output (-) or error (+).")
    private @Nullable String pidFile;

    /** An option that would copy files to other hosts. */
    @Option(names = "--copies-to-hosts", hidden = true)
    private @Nullable String copying;

    /** Zero for none. */
    Duration timeout() {
        String text = timeout != null ? timeout : System.getenv().getOrDefault(TIMEOUT_VARIABLE, "0");
        try {
            return Units.parseDuration(text.strip());
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw new ConfigurationException((timeout != null ? "--timeout" : TIMEOUT_VARIABLE) + " is \"" + text
                    + "\"; expected a number of seconds.");
        }
    }

    boolean wantsStackTraces() {
        return stackTraces;
    }

    /** Does what is asked for once the ranks have their places. Returns whether they are to be started. */
    boolean beforeLaunch(Hosts hosts, HostAssignment assignment) throws IOException {
        if (copying != null && hosts.areMany()) {
            throw new ConfigurationException(
                    copying
                            + " is not supported: no files are copied. Put them at the same paths on every host, and leave it out.");
        }
        if (displayMap || displayAllocation || doNotLaunch) {
            System.out.println(assignment.describe(displayMap || doNotLaunch));
        }
        String pid = ProcessHandle.current().pid() + "\n";
        if ("-".equals(pidFile) || "+".equals(pidFile)) {
            ("-".equals(pidFile) ? System.out : System.err).print(pid);
        } else if (pidFile != null) {
            Files.writeString(Path.of(pidFile), pid);
        }
        return !doNotLaunch;
    }
}
