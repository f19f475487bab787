package vmpi.launch;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import vmpi.cluster.HostAssignment;
import vmpi.cluster.Hosts;
import vmpi.error.Shell;
import vmpi.error.Surroundings;
import vmpi.error.SurroundingsException;
import vmpi.job.JobRecord;
import vmpi.job.JobSpec;
import vmpi.mca.ConfigurationException;
import vmpi.memory.JdkAccess;
import vmpi.os.RawText;
import vmpi.output.Console;
import vmpi.output.StandardStreams;
import vmpi.place.Mapping;

/** The command {@code mpirun}. */
public final class Mpirun {
    private static final int USAGE_ERROR = 1;

    private Mpirun() {}

    public static void main(String[] args) {
        run(notes -> Optional.of(RawText.arguments(args)));
    }

    /** Runs the command line that the function gives, which may add notes for the user, and ends this JVM. */
    static void run(Function<Consumer<String>, Optional<List<String>>> commandLine) {
        WarmUp.start();
        JdkAccess.open();
        Console console = StandardStreams.console();
        Set<String> notes = new LinkedHashSet<>();
        int status = USAGE_ERROR;
        try {
            MpirunOptions options = commandLine
                    .apply(notes::add)
                    .map(words -> MpirunOptions.parse(words, notes::add))
                    .orElse(null);
            status = options == null ? 0 : run(options, notes, console);
        } catch (ConfigurationException | SurroundingsException e) {
            console.tell(String.valueOf(e.getMessage()));
        } catch (InvalidPathException e) {
            console.tell("Java cannot name the file " + e.getInput()
                    + " in this locale. Set LC_ALL to one whose characters it has.");
        } catch (IOException | UncheckedIOException e) {
            console.tell("cannot run the job: " + e);
        }
        System.exit(status);
    }

    private static int run(MpirunOptions options, Set<String> notes, Console console) throws IOException {
        Optional<OfflineReplay.Request> replay = options.replay();
        if (replay.isPresent()) {
            return new OfflineReplay(replay.get(), console).run();
        }
        try (JobOrigin origin = new JobOrigin(options, notes::add)) {
            return run(options, origin, notes, console);
        }
    }

    private static int run(MpirunOptions options, JobOrigin origin, Set<String> notes, Console console)
            throws IOException {
        JobSpec spec = origin.spec();
        JobRecord record = origin.record().orElse(null);
        if (!spec.settings().get(JobSpec.QUIET)) {
            notes.forEach(console::tell);
        }
        try (Hosts hosts = new Hosts(spec, needsCores(spec))) {
            HostAssignment assignment = new HostAssignment(hosts);
            JobSpec placed = assignment.place(
                    spec,
                    record == null ? Set.of() : startHostsWithLogs(record, hosts, options, console),
                    console::tell);
            if (!options.run().beforeLaunch(hosts, assignment)) {
                return 0;
            }
            if (record != null && options.acceptsChangedClasses()) {
                origin.liveFolder(spec.settings()).classLists().acceptChanges(spec.ranks());
            }
            try (Launcher launcher = new Launcher(
                    placed,
                    origin,
                    hosts,
                    assignment,
                    options,
                    StandardStreams.console(placed.settings(), placed.ranks()))) {
                if (record == null) {
                    launcher.start();
                } else {
                    launcher.resume(record);
                }
                return launcher.run();
            } catch (SurroundingsException e) {
                return stop(e, origin.resumePath().map(Path::toString).orElse(""), console);
            }
        }
    }

    private static boolean needsCores(JobSpec spec) {
        return spec.programs().stream()
                        .anyMatch(program ->
                                program.ranks() == 0 || !program.hosts().isEmpty())
                || Mapping.SETTINGS.stream().anyMatch(spec.settings()::has);
    }

    /** The ranks have been killed, and the folder is left as if {@code mpirun} had been killed too. */
    private static int stop(SurroundingsException fault, String folder, Console console) {
        console.tell(Surroundings.explain(String.valueOf(fault.getMessage())));
        console.tell("the logs are kept. Continue with: mpirun --resume " + Shell.quote(folder));
        return 1;
    }

    /** Starts the hosts that have a resumed job's logs, or copies. Returns those that the job is to go on without. */
    private static Set<String> startHostsWithLogs(
            JobRecord record, Hosts hosts, MpirunOptions options, Console console) {
        boolean spread = record.places().hosts().stream().anyMatch(host -> !host.isEmpty());
        Map<String, String> failures =
                hosts.start(spread ? record.places().folders().keySet() : Set.of());
        failures.forEach((host, reason) -> console.tell("cannot start on host " + host + ": " + reason + "."));
        return options.namesHosts() ? Set.of() : failures.keySet();
    }
}
