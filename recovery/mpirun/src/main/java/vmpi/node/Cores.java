package vmpi.node;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import vmpi.coordinator.Order;

/** The processors that this process may use, by socket and core, as Linux describes them. Elsewhere each is a core. */
final class Cores {
    private static final Path STATUS = Path.of("/proc/self/status");
    private static final String ALLOWED = "Cpus_allowed_list:";

    /** For each socket, for each core, its hardware threads. */
    private final List<List<List<Integer>>> sockets;

    Cores(List<List<List<Integer>>> sockets) {
        this.sockets = sockets;
    }

    static Cores ofThisHost() {
        Map<Integer, Map<Integer, List<Integer>>> found = new TreeMap<>();
        allowed()
                .forEach(
                        cpu -> found.computeIfAbsent(topology(cpu, "physical_package_id", 0), socket -> new TreeMap<>())
                                .computeIfAbsent(topology(cpu, "core_id", cpu), core -> new ArrayList<>())
                                .add(cpu));
        return new Cores(found.values().stream()
                .map(cores -> List.copyOf(cores.values()))
                .toList());
    }

    int count() {
        return sockets.stream().mapToInt(List::size).sum();
    }

    int sockets() {
        return sockets.size();
    }

    /** The list for {@code taskset}. With more ranks than cores, they start again from the first. */
    String processorsFor(Order.Bind bind) {
        List<List<Integer>> cores = bind.spread()
                ? sockets.get(bind.index() % sockets.size())
                : sockets.stream().flatMap(List::stream).toList();
        int first = (bind.spread() ? bind.index() / sockets.size() : bind.index()) * bind.width();
        List<List<Integer>> own = IntStream.range(first, first + bind.width())
                .mapToObj(core -> cores.get(core % cores.size()))
                .toList();
        Stream<List<Integer>> bound = bind.unit().equals("socket")
                ? sockets.stream()
                        .filter(socket -> !Collections.disjoint(socket, own))
                        .flatMap(List::stream)
                : own.stream();
        return bound.flatMap(List::stream)
                .distinct()
                .sorted()
                .map(String::valueOf)
                .collect(Collectors.joining(","));
    }

    private static IntStream allowed() {
        try (Stream<String> lines = Files.lines(STATUS)) {
            String list =
                    lines.filter(line -> line.startsWith(ALLOWED)).findFirst().orElseThrow(IOException::new);
            return Arrays.stream(list.substring(ALLOWED.length()).strip().split(","))
                    .map(range -> range.split("-"))
                    .flatMapToInt(ends ->
                            IntStream.rangeClosed(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1])));
        } catch (IOException notLinux) {
            return IntStream.range(0, Runtime.getRuntime().availableProcessors());
        }
    }

    private static int topology(int cpu, String name, int otherwise) {
        try {
            return Integer.parseInt(Files.readString(Path.of("/sys/devices/system/cpu/cpu" + cpu, "topology", name))
                    .strip());
        } catch (IOException notLinux) {
            return otherwise;
        }
    }
}
