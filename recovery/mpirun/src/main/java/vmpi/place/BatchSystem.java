package vmpi.place;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import vmpi.mca.ConfigurationException;

/** A batch system, and how it tells a job which hosts it has. Methods throw a {@link ConfigurationException} at a bad list. */
public enum BatchSystem {
    /** It comes first, since it sets PBS's variables too for a script that was written for that. */
    SLURM("SLURM_JOB_NODELIST", "SLURM_JOB_ID"),
    PBS("PBS_NODEFILE"),
    LSF("LSB_MCPU_HOSTS", "LSB_DJOB_HOSTFILE", "LSB_HOSTS"),
    GRID_ENGINE("PE_HOSTFILE");

    private static final Pattern SLURM_GROUP = Pattern.compile("(?:[^,\\[]|\\[[^]]*])+");
    private static final Pattern SLURM_RANGES = Pattern.compile("\\[([^]]*)]");
    private static final Pattern SLURM_COUNT = Pattern.compile("(\\d+)(?:\\(x(\\d+)\\))?");

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> variables;

    BatchSystem(String... variables) {
        this.variables = List.of(variables);
    }

    /** The one that has started this process, if any has. */
    public static Optional<BatchSystem> of(Map<String, String> environment) {
        return Arrays.stream(values())
                .filter(each -> each.variable(environment).isPresent())
                .findFirst();
    }

    /** The hosts and slots of the allocation that this runs in; none outside one. */
    public static List<Slots> allocation(Map<String, String> environment) {
        return of(environment).map(scheduler -> scheduler.hosts(environment)).orElse(List.of());
    }

    private Optional<String> variable(Map<String, String> environment) {
        return variables.stream()
                .filter(name -> !environment.getOrDefault(name, "").isBlank())
                .findFirst();
    }

    private List<Slots> hosts(Map<String, String> environment) {
        String name = variable(environment).orElseThrow();
        String value = environment.getOrDefault(name, "").strip();
        return switch (name) {
            case "PBS_NODEFILE", "LSB_DJOB_HOSTFILE" ->
                oneSlotEach(TypedFile.read(Path.of(value), "file in " + name), value);
            case "LSB_HOSTS" -> oneSlotEach(value.replaceAll("\\s+", "\n"), name);
            case "LSB_MCPU_HOSTS" -> HostLists.ofText(value.replaceAll("(\\S+)\\s+(\\S+)\\s*", "$1 slots=$2\n"), name);
            case "PE_HOSTFILE" -> ofGridEngine(Path.of(value));
            default -> ofSlurm(environment);
        };
    }

    private static List<Slots> oneSlotEach(String lines, String source) {
        return HostLists.ofText(lines, source).stream()
                .map(host -> host.withCount(Math.max(1, host.count())))
                .toList();
    }

    /** A host comes once for each of its queues. */
    private static List<Slots> ofGridEngine(Path file) {
        List<Slots> hosts = new ArrayList<>();
        TypedFile.forEachLine(
                TypedFile.read(file, "file in PE_HOSTFILE"), file.toString(), "HOST SLOTS QUEUE PROCESSORS", line -> {
                    String[] words = line.split(" ", -1);
                    hosts.add(HostLists.ofLine(words[0], "slots=" + (words.length > 1 ? words[1] : "")));
                });
        return hosts;
    }

    private static List<Slots> ofSlurm(Map<String, String> environment) {
        String nodes = environment.getOrDefault("SLURM_JOB_NODELIST", "");
        String tasks = environment.getOrDefault("SLURM_TASKS_PER_NODE", "");
        Iterator<Integer> counts = SLURM_COUNT
                .matcher(tasks)
                .results()
                .flatMap(count -> Collections.nCopies(
                        count.group(2) == null ? 1 : Integer.parseInt(count.group(2)), Integer.valueOf(count.group(1)))
                        .stream())
                .iterator();
        try {
            return SLURM_GROUP
                    .matcher(nodes)
                    .results()
                    .flatMap(group -> expand(group.group()))
                    .map(name -> new Slots(name, counts.hasNext() ? counts.next() : 1, Slots.UNLIMITED))
                    .toList();
        } catch (NumberFormatException e) {
            throw new ConfigurationException("cannot read SLURM_JOB_NODELIST, which is \"" + nodes + "\".");
        }
    }

    /** Spells out {@code n[01-03,7]}. */
    private static Stream<String> expand(String name) {
        Matcher ranges = SLURM_RANGES.matcher(name);
        if (!ranges.find()) {
            return Stream.of(name);
        }
        return Arrays.stream(ranges.group(1).split(","))
                .map(range -> range.split("-"))
                .flatMap(ends -> IntStream.rangeClosed(
                                Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                        .mapToObj(number -> String.format(Locale.ROOT, "%0" + ends[0].length() + "d", number)))
                .flatMap(number -> expand(name.substring(0, ranges.start()) + number + name.substring(ranges.end())));
    }
}
