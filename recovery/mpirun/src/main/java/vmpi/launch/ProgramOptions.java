package vmpi.launch;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import vmpi.job.JobSpec;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Settings;
import vmpi.name.Directory;
import vmpi.node.JavaLine;
import vmpi.os.Executables;
import vmpi.os.UserEnvironment;
import vmpi.place.BatchSystem;
import vmpi.place.HostLists;
import vmpi.place.Slots;
import vmpi.place.TypedFile;

/** The options that each of the programs joined by {@code :} has for itself. */
final class ProgramOptions {
    @Option(names = "-np", paramLabel = "N", description = "The number of ranks; also -n. Default: one for each slot.")
    private int ranks;

    @Option(
            names = {"-H", "--host"},
            paramLabel = "A,B:2",
            description = "The hosts, with their slots. Default: the scheduler's allocation, or this host.")
    private List<String> hosts = new ArrayList<>();

    @Option(
            names = "--hostfile",
            paramLabel = "FILE",
            description = "The hosts, one a line: NAME [slots=N] [max_slots=N].")
    private @Nullable Path hostfile;

    @Option(
            names = "-x",
            paramLabel = "NAME[=VALUE]",
            description = "An environment variable for the ranks. NAME* stands for all that begin so.")
    private List<String> exports = new ArrayList<>();

    @Option(names = "--wdir", paramLabel = "DIR", description = "The ranks' working directory.")
    private @Nullable Path workingFolder;

    @Option(names = "--path", paramLabel = "DIRS", description = "Where to look for the program before PATH.")
    private String path = "";

    /** What a program after a colon takes over from the first. */
    ProgramOptions withOnlyHosts() {
        ProgramOptions inherited = new ProgramOptions();
        inherited.hostfile = hostfile;
        return inherited;
    }

    /** {@code outer} counts where this program says nothing else. */
    JobSpec.Program program(List<String> command, ProgramOptions outer, Settings settings, Consumer<String> notes) {
        if (ranks < 0 || ranks > Directory.MAX_PEERS) {
            throw new ConfigurationException("-np is " + ranks + "; expected 1 to " + Directory.MAX_PEERS + ".");
        }
        Map<String, String> variables = new LinkedHashMap<>();
        // A resumed job needs them, and so do other hosts.
        export(List.of(JavaLine.CLASSPATH, "OMPI_*"), variables, unset -> {});
        export(
                Stream.of(settings.get(McaParameters.ENV_LIST).split(";"))
                        .filter(entry -> !entry.isBlank())
                        .toList(),
                variables,
                notes);
        export(outer.exports, variables, notes);
        export(exports, variables, notes);
        return new JobSpec.Program(located(command), ranks, folder(outer), variables, hostsText(outer, settings));
    }

    /** Variables and hosts that are given now win over the recorded ones. */
    JobSpec.Program resumed(JobSpec.Program recorded, Consumer<String> notes) {
        Map<String, String> variables = new LinkedHashMap<>(recorded.exports());
        export(exports, variables, notes);
        return new JobSpec.Program(
                recorded.command(),
                recorded.ranks(),
                recorded.workingFolder(),
                variables,
                namesHosts() ? hostsText(this, Settings.DEFAULTS) : recorded.hosts());
    }

    void requireSameJob(JobSpec recorded) {
        if (ranks != 0 && ranks != recorded.ranks()) {
            throw new ConfigurationException("-np is " + ranks + ", and the job that is resumed has " + recorded.ranks()
                    + " ranks. That cannot change: leave -np out.");
        }
        if (workingFolder != null
                && recorded.programs().stream()
                        .anyMatch(program -> !program.workingFolder().equals(folder(this)))) {
            throw new ConfigurationException("--resume keeps the job's working directory: leave --wdir out.");
        }
    }

    List<String> identity() {
        return Stream.concat(Stream.of(String.valueOf(ranks), folder(this).toString()), exports.stream())
                .toList();
    }

    boolean namesHosts() {
        return hostfile != null || !hosts.isEmpty();
    }

    private Path folder(ProgramOptions outer) {
        Path given =
                workingFolder != null ? workingFolder : Objects.requireNonNullElse(outer.workingFolder, Path.of(""));
        return given.toAbsolutePath().normalize();
    }

    private List<String> located(List<String> command) {
        List<String> words = new ArrayList<>(command);
        if (!path.isEmpty() && !words.get(0).contains("/")) {
            Executables.search(words.get(0), path, Path.of("")).ifPresent(found -> words.set(0, found.toString()));
        }
        return words;
    }

    /** With both, {@code --host} gives the hosts and slots, and the hostfile their logins and limits. */
    private String hostsText(ProgramOptions outer, Settings settings) {
        Path file = hostfile == null ? outer.hostfile : hostfile;
        List<Slots> listed = (file == null
                        ? defaultHosts(settings.get(HostLists.DEFAULT_FILE))
                        : HostLists.ofFile(file))
                .stream()
                        .map(host -> host.count() == 0 ? host.withCount(settings.get(HostLists.DEFAULT_SLOTS)) : host)
                        .toList();
        List<String> named = hosts.isEmpty() ? outer.hosts : hosts;
        if (named.isEmpty()) {
            return HostLists.toText(listed);
        }
        List<Slots> chosen = HostLists.ofOption(String.join(",", named));
        return HostLists.toText(
                listed.isEmpty()
                        ? chosen
                        : HostLists.merge(chosen).stream()
                                .map(host -> HostLists.merge(listed).stream()
                                        .filter(entry -> entry.isCalled(host.host()))
                                        .map(entry -> entry.withCount(host.count()))
                                        .findFirst()
                                        .orElse(host))
                                .toList());
    }

    /** Open MPI installs one that has only comments. */
    private static List<Slots> defaultHosts(String file) {
        return file.isEmpty()
                        || file.equals("none")
                        || !BatchSystem.allocation(System.getenv()).isEmpty()
                ? List.of()
                : HostLists.ofText(TypedFile.read(Path.of(file), "default hostfile"), file);
    }

    private static void export(List<String> exports, Map<String, String> variables, Consumer<String> notes) {
        Map<String, String> environment = UserEnvironment.variables();
        for (String export : exports) {
            String[] parts = export.split("=", 2);
            if (parts[0].isEmpty()) {
                throw new ConfigurationException("-x is \"" + export + "\"; expected NAME or NAME=VALUE.");
            } else if (parts.length == 2) {
                variables.put(parts[0], parts[1]);
            } else if (export.endsWith("*")) {
                environment.forEach((name, value) -> {
                    if (name.startsWith(export.substring(0, export.length() - 1))) {
                        variables.put(name, value);
                    }
                });
            } else if (environment.containsKey(export)) {
                variables.put(export, environment.get(export));
            } else {
                notes.accept("-x " + export + " has no effect: that variable is not set.");
            }
        }
    }
}
