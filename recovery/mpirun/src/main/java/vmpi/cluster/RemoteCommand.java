package vmpi.cluster;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import vmpi.error.Shell;
import vmpi.mca.Setting;
import vmpi.mca.Settings;
import vmpi.os.Executables;
import vmpi.os.ProcessGroups;
import vmpi.os.UserEnvironment;
import vmpi.place.BatchSystem;

/** How a command is run on another host: the way of the scheduler that has started the job, or else through {@code ssh}. */
public final class RemoteCommand {
    public static final Setting<String> AGENT = Setting.text(
            "mpi.plm.rsh.agent",
            "ssh",
            "The command that runs another on a host. Unless set, it is the scheduler's own inside an allocation.");
    public static final Setting<String> ARGUMENTS =
            Setting.text("mpi.plm.rsh.args", "", "More options for that command, such as -p 2222.");
    public static final Setting<String> PREFIX = Setting.text(
            "mpi.prefix",
            "",
            "A folder whose bin and lib come first in PATH and LD_LIBRARY_PATH on other hosts. Also --prefix.");
    public static final Setting<Duration> LAUNCH_TIMEOUT =
            Setting.duration("mpi.plm.timeout", "30s", "How long a host's daemon may take to start.");
    public static final List<Setting<?>> SETTINGS = List.of(AGENT, ARGUMENTS, PREFIX, LAUNCH_TIMEOUT);

    /** These describe the whole allocation, and would contradict a step of one task. */
    private static final Pattern OF_ALLOCATION =
            Pattern.compile("SLURM_(NTASKS.*|NPROCS|NNODES|DISTRIBUTION|CPU_BIND.*)");

    /** With one of these, {@code srun} gives the daemon the share of one task, in spite of {@code --whole}. The ranks still get them. */
    private static final Pattern OF_ONE_TASK = Pattern.compile("(SLURM|SRUN)_(CPUS|TRES)_PER_TASK");

    private enum Kind {
        SSH,
        SRUN,
        /** {@code blaunch} and {@code qrsh} take the place of {@code ssh}, and need no login. */
        LIKE_SSH,
        /** PBS runs the words as they are, and connects neither input nor output. */
        PBS
    }

    private final Kind kind;
    private final List<String> tool;
    private final Map<String, Integer> ports;

    private RemoteCommand(Kind kind, List<String> tool, Map<String, Integer> ports) {
        this.kind = kind;
        this.tool = tool;
        this.ports = ports;
    }

    /** {@code ports} are those of the hosts' {@code sshd}s, with 0 for the usual one. */
    static RemoteCommand choose(Settings settings, Map<String, Integer> ports) {
        Map<String, String> environment = System.getenv();
        Optional<RemoteCommand> own = BatchSystem.of(environment)
                .filter(scheduler -> !settings.has(AGENT))
                .flatMap(scheduler -> switch (scheduler) {
                    case SLURM ->
                        Optional.of(new RemoteCommand(Kind.SRUN, List.of("srun"), ports))
                                .filter(srun -> environment.containsKey("SLURM_JOB_ID"));
                    case PBS ->
                        find(Kind.PBS, environment.getOrDefault("PBS_EXEC", "/opt/pbs") + "/bin", "pbs_tmrsh")
                                .or(() -> find(Kind.PBS, "/usr/bin", "pbsdsh", "-h"));
                    case LSF -> find(Kind.LIKE_SSH, environment.getOrDefault("LSF_BINDIR", "/usr/bin"), "blaunch");
                    case GRID_ENGINE ->
                        find(
                                Kind.LIKE_SSH,
                                environment.get("SGE_ROOT") + "/bin/" + environment.get("ARC"),
                                "qrsh",
                                "-inherit",
                                "-V");
                });
        // As in Open MPI, the setting may list alternatives after colons; the first is taken.
        String agent = settings.get(AGENT).split("\\s+:\\s+", 2)[0] + " " + settings.get(ARGUMENTS);
        return own.orElseGet(
                () -> new RemoteCommand(Kind.SSH, List.of(agent.strip().split("\\s+")), ports));
    }

    /** Whether each command passes an {@code sshd}, which takes only a few logins at once. */
    boolean logsIn() {
        return kind == Kind.SSH;
    }

    /** Whether the command's standard input and output are connected to the caller's. */
    boolean hasStreams() {
        return kind != Kind.PBS;
    }

    /** Has {@code /bin/sh} run a script with these arguments on a host. */
    ProcessBuilder on(String host, String script, List<String> arguments) {
        ProcessBuilder builder = new ProcessBuilder().redirectErrorStream(true);
        UserEnvironment.restore(builder.environment());
        List<String> command =
                new ArrayList<>(List.of("/bin/sh", "-c", hideFromSrun(builder.environment()) + script, "vmpi-daemon"));
        command.addAll(arguments);
        List<String> words = new ArrayList<>(tool);
        words.addAll(kind == Kind.SSH ? sshOptions(host) : List.of());
        words.addAll(
                kind == Kind.SRUN
                        ? List.of(
                                "--nodes=1",
                                "--ntasks=1",
                                "--nodelist=" + host,
                                "--overlap",
                                "--whole",
                                "--cpu-bind=none",
                                "--mpi=none",
                                "--export=ALL")
                        : List.of(host));
        words.addAll(kind == Kind.SRUN || kind == Kind.PBS ? command : List.of("exec " + Shell.quote(command)));
        return ProcessGroups.inOwnSession(builder.command(words));
    }

    /** Returns the commands that bring back what the ranks should see. */
    private String hideFromSrun(Map<String, String> environment) {
        StringBuilder exports = new StringBuilder();
        environment.keySet().removeIf(OF_ALLOCATION.asMatchPredicate());
        for (String name : List.copyOf(environment.keySet())) {
            if (kind == Kind.SRUN && OF_ONE_TASK.matcher(name).matches()) {
                exports.append("export ")
                        .append(Shell.quote(name + "=" + environment.remove(name)))
                        .append("; ");
            }
        }
        return exports.toString();
    }

    private List<String> sshOptions(String host) {
        int port = ports.getOrDefault(host, 0);
        List<String> options = new ArrayList<>(port == 0 ? List.of() : List.of("-p", String.valueOf(port)));
        if (Path.of(tool.get(0)).endsWith("ssh")) {
            options.addAll(List.of("-x", "-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=5"));
        }
        return options;
    }

    private static Optional<RemoteCommand> find(Kind kind, String usualFolder, String name, String... options) {
        return Executables.onPath(name)
                .or(() -> Executables.search(name, usualFolder, Path.of("")))
                .map(path -> new RemoteCommand(
                        kind,
                        Stream.concat(Stream.of(path.toString()), Stream.of(options))
                                .toList(),
                        Map.of()));
    }
}
