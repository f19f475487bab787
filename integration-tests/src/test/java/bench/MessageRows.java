package bench;

import static bench.Commands.PESSIMIST;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Messages and collectives, against Open MPI's C. */
final class MessageRows {
    private static final double NONE = Double.NaN;

    private MessageRows() {}

    static void sharedMemory() {
        List<Map<String, Double>> best = Alternation.best(List.of(
                Commands.openMpi(2, "--mca btl self,vader", 1),
                Commands.vmpi(2, "", "bench.Pt2pt 1"),
                Commands.vmpi(2, PESSIMIST, "bench.Pt2pt 1"),
                Commands.java("bench.MappedCopy")));
        Map<String, Double> logged = best.get(2);
        double copy = best.get(3).get("copy_GBps");
        Table table =
                new Table("Shared memory, two ranks", "Measure", "C", "vmpi", "against C", "`pessimist`", "against C");
        row(table, best, "8 B latency, direct buffer, µs", "lat_8B_direct_us", 0.9, 1.25);
        row(table, best, "8 B latency, array, µs", "lat_8B_array_us", 0.9, 1.25);
        row(table, best, "8 B latency, `ANY_SOURCE`, µs", "lat_8B_anysource_us", 0.9, 1.4);
        row(table, best, "4 KiB latency, µs", "lat_4KiB_array_us", 0.7, 1.3);
        row(table, best, "1 MiB latency, µs", "lat_1MiB_array_us", 0.83, NONE);
        row(table, best, "1 MiB bandwidth, GB/s", "bw_1MiB_direct_GBps", 1.2, NONE);
        row(table, best, "8 B stream, µs a message", "stream_8B_us", 1.05, NONE);
        for (String size : List.of("8 B", "1 MiB")) {
            for (String call : List.of("allReduce", "bcast", "allToAll")) {
                String name = call.toLowerCase(Locale.ROOT) + "_" + size.replace(" ", "") + "_us";
                row(table, best, size + " `" + call + "`, µs", name, 1.05, NONE);
            }
        }
        best = Alternation.best(List.of(
                Commands.openMpi(8, "--mca btl self,vader", 10),
                Commands.vmpi(8, "", "bench.Pt2pt 10"),
                Commands.vmpi(8, PESSIMIST, "bench.Pt2pt 10")));
        row(table, best, "8 B `allReduce` on 8 ranks, µs", "allreduce_8B_us", 1.05, 1.3);

        table = new Table(
                "Logging 1 MiB messages, GB/s", "Measure", "`pessimist`", "Plain copy into a new mapped file", "Ratio");
        double pingPong = (1 << 20) / logged.get("lat_1MiB_array_us") / 1e3;
        double stream = logged.get("bw_1MiB_direct_GBps");
        table.row("Ping-pong", pingPong, copy, Table.atLeast(pingPong / copy, 0.8));
        table.row("Stream", stream, copy, Table.atLeast(stream / copy, 0.8));
    }

    static void tcp() {
        List<Map<String, Double>> best = Alternation.best(List.of(
                Commands.openMpi(2, "--mca btl self,tcp --mca btl_tcp_if_include lo", 10),
                Commands.vmpi(2, "--mca btl self,tcp", "bench.Pt2pt 10")));
        Table table = new Table("TCP over loopback, two ranks", "Measure", "C", "vmpi", "against C");
        row(table, best, "8 B latency, direct buffer, µs", "lat_8B_direct_us", 1.1);
        row(table, best, "8 B latency, array, µs", "lat_8B_array_us", 1.1);
        row(table, best, "1 MiB bandwidth, GB/s", "bw_1MiB_direct_GBps", 0.9);
    }

    /** The first of {@code best} is C's, and each other has a target. */
    private static void row(Table table, List<Map<String, Double>> best, String label, String name, double... targets) {
        double c = best.get(0).get(name);
        List<Object> cells = new ArrayList<>(List.of(label, c));
        for (int i = 0; i < targets.length; i++) {
            double ours = best.get(i + 1).get(name);
            cells.add(ours);
            if (Double.isNaN(targets[i])) {
                cells.add(Table.times(ours / c));
            } else {
                cells.add(
                        name.endsWith("GBps")
                                ? Table.atLeast(ours / c, targets[i])
                                : Table.atMost(ours / c, targets[i]));
            }
        }
        table.row(cells.toArray());
    }
}
