package vmpi.launch;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import vmpi.job.JobSpec;
import vmpi.mca.ConfigurationException;
import vmpi.name.Directory;
import vmpi.node.JavaLine;
import vmpi.place.HostLists;
import vmpi.place.Slots;

/** The options that each of the programs joined by {@code :} has for itself. */
final class ProgramOptions {
    @Option(
            names = {"-n", "-np", "-c", "--n", "--np"},
            paramLabel = "N",
            description = "The number of ranks. Default: one for each slot.")
    private @Nullable Integer ranks;

    @Option(
            names = {"--host", "-host", "-H", "--H"},
            paramLabel = "A,B:2",
            description = "The hosts, with their slots. Default: the Slurm allocation, or this host.")
    private List<String> hosts = new ArrayList<>();

    @Option(
            names = {"--hostfile", "-hostfile", "--machinefile", "-machinefile"},
            paramLabel = "FILE",
            description = "The hosts, one a line: NAME [slots=N] [max_slots=N].")
    private @Nullable Path hostfile;

    @Option(
            names = {"-x", "--x"},
            paramLabel = "NAME[=VALUE]",
            description = "An environment variable for the ranks.")
    private List<String> exports = new ArrayList<>();

    @Option(
            names = {"--wdir", "-wdir", "--wd", "-wd"},
            paramLabel = "DIR",
            description = "The ranks' working directory.")
    private Path workingFolder = Path.of("");

    /** A later program has the variables of the first, and its hostfile, unless it names its own. */
    JobSpec.Program program(List<String> command, ProgramOptions first, Consumer<String> notes) {
        if (ranks != null && (ranks < 1 || ranks > Directory.MAX_PEERS)) {
            throw new ConfigurationException("-np is " + ranks + "; expected 1 to " + Directory.MAX_PEERS + ".");
        }
        Map<String, String> variables = new LinkedHashMap<>();
        // A resumed job needs it, and so do other hosts.
        export(JavaLine.CLASSPATH, variables, unset -> {});
        first.export(variables, first == this ? notes : repeated -> {});
        export(variables, first == this ? repeated -> {} : notes);
        return new JobSpec.Program(
                command,
                Objects.requireNonNullElse(ranks, 0),
                workingFolder.toAbsolutePath().normalize(),
                variables,
                hostsText(first.hostfile));
    }

    /** Variables and hosts that are given now win over the recorded ones. */
    JobSpec.Program resumed(JobSpec.Program recorded, Consumer<String> notes) {
        Map<String, String> variables = new LinkedHashMap<>(recorded.exports());
        export(variables, notes);
        return new JobSpec.Program(
                recorded.command(),
                recorded.ranks(),
                recorded.workingFolder(),
                variables,
                namesHosts() ? hostsText(null) : recorded.hosts());
    }

    boolean namesHosts() {
        return hostfile != null || !hosts.isEmpty();
    }

    /** With both, {@code --host} picks from the hostfile, whose slots count unless it gives its own. */
    private String hostsText(@Nullable Path inherited) {
        Path file = hostfile == null ? inherited : hostfile;
        List<Slots> listed = file == null ? List.of() : HostLists.ofFile(file);
        if (hosts.isEmpty()) {
            return HostLists.toText(listed);
        }
        return HostLists.toText(HostLists.ofOption(String.join(",", hosts)).stream()
                .map(named -> listed.stream()
                        .filter(entry -> entry.host().equals(named.host()) && named.count() == 1)
                        .findFirst()
                        .orElse(named))
                .toList());
    }

    private void export(Map<String, String> variables, Consumer<String> notes) {
        exports.forEach(export -> export(export, variables, notes));
    }

    private static void export(String export, Map<String, String> variables, Consumer<String> notes) {
        String[] parts = export.split("=", 2);
        if (parts[0].isEmpty()) {
            throw new ConfigurationException("-x is \"" + export + "\"; expected NAME or NAME=VALUE.");
        }
        String value = parts.length == 2 ? parts[1] : System.getenv(export);
        if (value == null) {
            notes.accept("-x " + export + " has no effect: that variable is not set.");
        } else {
            variables.put(parts[0], value);
        }
    }
}
