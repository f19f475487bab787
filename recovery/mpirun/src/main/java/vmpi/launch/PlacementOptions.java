package vmpi.launch;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import vmpi.job.JobSpec;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Settings;
import vmpi.place.BatchSystem;
import vmpi.place.Binding;
import vmpi.place.HostLists;
import vmpi.place.Mapping;
import vmpi.place.Rankfile;
import vmpi.place.Slots;

/** The options that stand for the settings of a {@link Mapping}. */
final class PlacementOptions {
    private static final Pattern FILE = Pattern.compile("(?i)(rankfile|seq)(.*):file=([^:]+)(.*)");
    private static final Pattern CORES = Pattern.compile("(?i)(.*?):?pe-list=([\\d,-]+)(.*)");

    @Option(
            names = "--map-by",
            paramLabel = "HOW",
            description =
                    "slot (the default), node, seq, core, socket, numa or ppr:N:node; add :PE=k for k cores a rank.")
    private @Nullable String mapBy;

    @Option(names = "--rank-by", paramLabel = "HOW", description = "Number the ranks by slot or by node.")
    private @Nullable String rankBy;

    @Option(
            names = "--bind-to",
            paramLabel = "WHAT",
            description = "none (the default), hwthread, core, l3cache, numa or socket.")
    private @Nullable String bindTo;

    @Option(
            names = "--rankfile",
            paramLabel = "FILE",
            description = "Each rank's host and cores, one a line: rank N=HOST slot=0-3.")
    private @Nullable String rankfile;

    @Option(names = "--report-bindings", description = "Print where each rank runs.")
    private boolean report;

    Settings settings() {
        Map<String, String> values = new HashMap<>();
        values.put(Mapping.MAP_BY.name(), mapBy);
        values.put(Mapping.RANK_BY.name(), rankBy);
        values.put(Binding.BIND_TO.name(), bindTo);
        values.put(Rankfile.FILE.name(), rankfile);
        values.put(Mapping.REPORT.name(), report ? "true" : null);
        takeApart(Objects.requireNonNullElse(mapBy, ""), values);
        values.values().removeIf(Objects::isNull);
        return new Settings(values);
    }

    /** Outside an allocation, a program that names no hosts runs on those of the others. */
    static List<JobSpec.Program> shareHosts(List<JobSpec.Program> programs) {
        if (programs.size() == 1 || !BatchSystem.allocation(System.getenv()).isEmpty()) {
            return programs;
        }
        String all = programs.stream()
                .map(JobSpec.Program::hosts)
                .filter(hosts -> !hosts.isEmpty())
                .distinct()
                .collect(Collectors.joining("\n"));
        return programs.stream()
                .map(program -> program.hosts().isEmpty() ? program.withHosts(all) : program)
                .toList();
    }

    /** Gives each program its own lines of a rankfile or of hosts in sequence, which go on from one program to the next. */
    static List<JobSpec.Program> inSequence(List<JobSpec.Program> programs, Settings settings) {
        if (!Mapping.of(settings).isSequential()) {
            return programs;
        }
        List<JobSpec.Program> placed = new ArrayList<>();
        Map<String, Integer> used = new HashMap<>();
        String file = settings.get(Rankfile.FILE);
        for (JobSpec.Program program : programs) {
            List<Slots> listed = program.hosts().isEmpty()
                    ? BatchSystem.allocation(System.getenv())
                    : HostLists.ofText(program.hosts(), "the job's hosts");
            List<Slots> lines = file.isEmpty() ? listed : Rankfile.read(Path.of(file), HostLists.merge(listed));
            String source = file.isEmpty() ? program.hosts() : file;
            int first = used.getOrDefault(source, 0);
            int end = program.ranks() == 0 ? Math.max(first + 1, lines.size()) : first + program.ranks();
            if (end > lines.size()) {
                throw new ConfigurationException(
                        (file.isEmpty() ? "--map-by seq" : "the rankfile " + file) + " has a line for " + lines.size()
                                + " ranks, and the job has " + end + ". Lower -np, or add lines.");
            }
            used.put(source, end);
            placed.add(program.withRanks(end - first).withHosts(HostLists.toText(lines.subList(first, end))));
        }
        return placed;
    }

    /** Open MPI 5 names a rankfile, or a set of cores, inside {@code --map-by}. */
    private static void takeApart(String mapping, Map<String, String> values) {
        Matcher file = FILE.matcher(mapping);
        Matcher cores = CORES.matcher(mapping);
        if (file.matches()) {
            values.put(
                    file.group(1).equalsIgnoreCase("seq") ? HostLists.DEFAULT_FILE.name() : Rankfile.FILE.name(),
                    file.group(3));
            values.put(Mapping.MAP_BY.name(), "seq" + file.group(2) + file.group(4));
        } else if (cores.matches()) {
            String rest = cores.group(3).replaceFirst("(?i):ordered", "");
            values.put(Binding.CPU_SET.name(), cores.group(2));
            values.put(Mapping.MAP_BY.name(), cores.group(1) + rest);
            if (!rest.equals(cores.group(3))) {
                values.put(Binding.BIND_TO.name(), "core");
            }
        }
    }
}
