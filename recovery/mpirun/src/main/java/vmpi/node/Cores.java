package vmpi.node;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import vmpi.coordinator.Order;
import vmpi.mca.ConfigurationException;
import vmpi.place.CpuLists;
import vmpi.place.Unit;

/** The processors that this process may use, as Linux describes them. Elsewhere each is a core, and all share a socket. */
final class Cores {
    private static final Path STATUS = Path.of("/proc/self/status");
    private static final String ALLOWED = "Cpus_allowed_list:";
    private static final int MOST_CACHES = 8;

    /** Names the part of a kind that a processor lies in. */
    interface Topology {
        String partOf(int processor, Unit unit);
    }

    private final Topology topology;
    /** Socket by socket and core by core, which is how users count them. */
    private final List<Integer> processors;

    Cores(List<Integer> allowed, Topology topology) {
        this.topology = topology;
        this.processors = group(allowed, Unit.SOCKET).stream()
                .flatMap(socket -> group(socket, Unit.CORE).stream())
                .flatMap(List::stream)
                .toList();
    }

    static Cores ofThisHost() {
        return new Cores(allowed(), Cores::partInLinux);
    }

    /** By {@link Unit}, how many there are. */
    int[] counts() {
        return Arrays.stream(Unit.values())
                .mapToInt(unit -> group(processors, unit).size())
                .toArray();
    }

    /** The list for {@code taskset}. With more ranks than cores, they start again from the first. */
    String processorsFor(Order.Bind bind) {
        Unit cpu = Unit.named(bind.cpu()).orElseThrow();
        List<Integer> usable = bind.cores().isEmpty() ? processors : chosen(bind.cores(), cpu);
        List<Integer> bound = Unit.named(bind.unit())
                .map(unit -> widen(own(bind, usable, cpu), unit, usable))
                .orElse(usable);
        return bound.stream().distinct().sorted().map(String::valueOf).collect(Collectors.joining(","));
    }

    private List<Integer> own(Order.Bind bind, List<Integer> usable, Unit cpu) {
        List<List<Integer>> parts = group(usable, Unit.named(bind.dealtTo()).orElseThrow());
        int turn = bind.index() / bind.inARow();
        List<List<Integer>> cpus = group(parts.get(turn % parts.size()), cpu);
        int first = (turn / parts.size() * bind.inARow() + bind.index() % bind.inARow()) * bind.width();
        return IntStream.range(first, first + bind.width())
                .mapToObj(index -> cpus.get(index % cpus.size()))
                .flatMap(List::stream)
                .toList();
    }

    private List<Integer> widen(List<Integer> own, Unit unit, List<Integer> usable) {
        return group(usable, unit).stream()
                .filter(part -> !Collections.disjoint(part, own))
                .flatMap(List::stream)
                .toList();
    }

    /** Reads lists such as {@code 0,2-3} or {@code 1:0-2;0:*}, where a socket comes before the colon. */
    private List<Integer> chosen(String lists, Unit cpu) {
        List<Integer> all = new ArrayList<>();
        for (String list : lists.split(";", -1)) {
            String[] levels = list.split(":", 3);
            List<Unit> units = levels.length == 1
                    ? List.of(cpu)
                    : List.of(Unit.SOCKET, levels.length == 2 ? cpu : Unit.CORE, Unit.HWTHREAD);
            List<List<Integer>> parts = List.of(processors);
            for (int i = 0; i < levels.length; i++) {
                int level = i;
                parts = parts.stream()
                        .flatMap(part -> pick(part, units.get(level), levels[level]))
                        .toList();
            }
            parts.forEach(all::addAll);
        }
        return all;
    }

    private Stream<List<Integer>> pick(List<Integer> among, Unit unit, String numbers) {
        List<List<Integer>> parts = group(among, unit);
        if (numbers.equals("*")) {
            return parts.stream();
        }
        List<Integer> wanted = CpuLists.parse(numbers);
        if (Collections.max(wanted) >= parts.size()) {
            throw new ConfigurationException("cannot bind a rank to " + unit + " " + Collections.max(wanted)
                    + ": those that the job may use are numbered 0 to " + (parts.size() - 1) + ".");
        }
        return wanted.stream().sorted().map(parts::get);
    }

    private List<List<Integer>> group(List<Integer> members, Unit unit) {
        Map<String, List<Integer>> parts = new LinkedHashMap<>();
        for (int processor : members) {
            parts.computeIfAbsent(topology.partOf(processor, unit), name -> new ArrayList<>())
                    .add(processor);
        }
        return List.copyOf(parts.values());
    }

    private static List<Integer> allowed() {
        try (Stream<String> lines = Files.lines(STATUS)) {
            String list =
                    lines.filter(line -> line.startsWith(ALLOWED)).findFirst().orElseThrow(IOException::new);
            return CpuLists.parse(list.substring(ALLOWED.length()));
        } catch (IOException notLinux) {
            return IntStream.range(0, Runtime.getRuntime().availableProcessors())
                    .boxed()
                    .toList();
        }
    }

    private static String partInLinux(int processor, Unit unit) {
        Path folder = Path.of("/sys/devices/system/cpu/cpu" + processor);
        return switch (unit) {
            case HWTHREAD -> String.valueOf(processor);
            case CORE -> read(folder.resolve("topology/thread_siblings_list")).orElse(String.valueOf(processor));
            case L1CACHE -> cache(folder, "1").orElseGet(() -> partInLinux(processor, Unit.CORE));
            case L2CACHE -> cache(folder, "2").orElseGet(() -> partInLinux(processor, Unit.CORE));
            case L3CACHE -> cache(folder, "3").orElseGet(() -> partInLinux(processor, Unit.SOCKET));
            case NUMA ->
                Stream.ofNullable(folder.toFile().list())
                        .flatMap(Stream::of)
                        .filter(name -> name.startsWith("node"))
                        .findFirst()
                        .orElse("");
            case SOCKET -> read(folder.resolve("topology/physical_package_id")).orElse("");
            case BOARD -> "";
        };
    }

    private static Optional<String> cache(Path processor, String level) {
        return IntStream.range(0, MOST_CACHES)
                .mapToObj(index -> processor.resolve("cache/index" + index))
                .filter(cache -> read(cache.resolve("level")).equals(Optional.of(level)))
                .findFirst()
                .flatMap(cache -> read(cache.resolve("shared_cpu_list")));
    }

    private static Optional<String> read(Path file) {
        try {
            return Optional.of(Files.readString(file).strip());
        } catch (IOException notLinux) {
            return Optional.empty();
        }
    }
}
