package bench;

import static bench.Commands.PESSIMIST;
import static bench.FreeMemory.RECYCLED;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Messages and collectives, against Open MPI's C and against bare loops. */
final class MessageRows {
    private static final double NONE = Double.NaN;
    private static final String LATENCY = "lat_1MiB_array_us";
    private static final String BANDWIDTH = "bw_1MiB_direct_GBps";

    /** A figure, with its targets without a protocol and under {@code pessimist}. */
    private record Measure(String label, String name, double plain, double logged) {
        String ratio(Map<String, Double> ours, Map<String, Double> c, double target) {
            double ratio = ours.get(name) / c.get(name);
            if (Double.isNaN(target)) {
                return Table.times(ratio);
            }
            return name.endsWith("GBps") ? Table.atLeast(ratio, target) : Table.atMost(ratio, target);
        }
    }

    private static final Measure CROWDED = new Measure("8 B `allReduce` on 8 ranks, µs", "crowded_us", 1.05, 1.3);
    private static final List<Measure> MEASURES = List.of(
            new Measure("8 B latency, direct buffer, µs", "lat_8B_direct_us", 0.9, 1.25),
            new Measure("8 B latency, array, µs", "lat_8B_array_us", 0.9, 1.25),
            new Measure("8 B latency, `ANY_SOURCE`, µs", "lat_8B_anysource_us", 0.9, 1.4),
            new Measure("4 KiB latency, µs", "lat_4KiB_array_us", 0.7, 1.3),
            new Measure("1 MiB latency, µs", LATENCY, 0.83, NONE),
            new Measure("1 MiB bandwidth, GB/s", BANDWIDTH, 1.2, NONE),
            new Measure("8 B stream, µs a message", "stream_8B_us", 1.05, NONE),
            new Measure("8 B `allReduce`, µs", "allreduce_8B_us", 1.05, NONE),
            new Measure("8 B `bcast`, µs", "bcast_8B_us", 1.05, NONE),
            new Measure("8 B `allToAll`, µs", "alltoall_8B_us", 1.05, NONE),
            new Measure("1 MiB `allReduce`, µs", "allreduce_1MiB_us", 1.05, NONE),
            new Measure("1 MiB `bcast`, µs", "bcast_1MiB_us", 1.05, NONE),
            new Measure("1 MiB `allToAll`, µs", "alltoall_1MiB_us", 1.05, NONE),
            CROWDED);

    /** In the order of their turns, which keeps those that meet memory as it comes apart from each other. */
    private enum Rival {
        C,
        LOGGED,
        PLAIN,
        BARE_LOGGED,
        BARE,
        COPY,
        LOGGED_RECYCLED,
        BARE_RECYCLED,
        COPY_RECYCLED;

        List<String> command(int ranks, int scale) {
            String program = " bench.Pt2pt " + scale;
            String bare = " bench.Bare " + ranks + " " + scale;
            return switch (this) {
                case C -> Commands.openMpi(ranks, "--mca btl self,vader", scale);
                case PLAIN -> Commands.vmpi(ranks, "", program);
                case LOGGED -> Commands.vmpi(ranks, PESSIMIST, program);
                case LOGGED_RECYCLED -> Commands.vmpi(ranks, PESSIMIST, RECYCLED + program);
                case BARE -> Commands.java(bare);
                case BARE_LOGGED -> Commands.java(bare + " logged");
                case BARE_RECYCLED -> Commands.java(RECYCLED + bare + " logged");
                case COPY -> Commands.java("bench.MappedCopy");
                case COPY_RECYCLED -> Commands.java(RECYCLED + " bench.MappedCopy");
            };
        }
    }

    private MessageRows() {}

    static void sharedMemory() {
        Map<Rival, Map<String, Double>> best = measure(2, 1);
        measure(8, 10).forEach((rival, crowded) -> best.get(rival).put(CROWDED.name, crowded.get("allreduce_8B_us")));
        Map<String, Double> c = best.get(Rival.C);

        Table table = new Table("Shared memory, no protocol", "Measure", "C", "vmpi", "against C", "Bare loop");
        for (Measure measure : MEASURES) {
            table.row(
                    measure.label,
                    c.get(measure.name),
                    best.get(Rival.PLAIN).get(measure.name),
                    measure.ratio(best.get(Rival.PLAIN), c, measure.plain),
                    measure.ratio(best.get(Rival.BARE), c, NONE));
        }
        table = new Table(
                "Shared memory, `pessimist`",
                "Measure",
                "`pessimist`",
                "against C",
                "Bare loop",
                "Recycled: `pessimist`",
                "bare loop");
        for (Measure measure : MEASURES) {
            table.row(
                    measure.label,
                    best.get(Rival.LOGGED).get(measure.name),
                    measure.ratio(best.get(Rival.LOGGED), c, measure.logged),
                    measure.ratio(best.get(Rival.BARE_LOGGED), c, NONE),
                    measure.ratio(best.get(Rival.LOGGED_RECYCLED), c, NONE),
                    measure.ratio(best.get(Rival.BARE_RECYCLED), c, NONE));
        }
        longMessages(best);
    }

    static void tcp() {
        List<Map<String, Double>> best = Alternation.best(List.of(
                Commands.openMpi(2, "--mca btl self,tcp --mca btl_tcp_if_include lo", 10),
                Commands.vmpi(2, "--mca btl self,tcp", "bench.Pt2pt 10")));
        Table table = new Table("TCP over loopback, two ranks", "Measure", "C", "vmpi", "against C");
        for (Measure measure : List.of(MEASURES.get(0), MEASURES.get(1), MEASURES.get(5))) {
            table.row(
                    measure.label,
                    best.get(0).get(measure.name),
                    best.get(1).get(measure.name),
                    measure.ratio(best.get(1), best.get(0), measure.name.equals(BANDWIDTH) ? 0.9 : 1.1));
        }
    }

    private static void longMessages(Map<Rival, Map<String, Double>> best) {
        Table table = new Table(
                "Logging 1 MiB messages, GB/s",
                "Measure",
                "Plain copy into a new mapped file",
                "`pessimist`",
                "Ratio",
                "Bare loop");
        copyRows(table, "", best.get(Rival.COPY), best.get(Rival.LOGGED), best.get(Rival.BARE_LOGGED));
        copyRows(
                table,
                ", recycled",
                best.get(Rival.COPY_RECYCLED),
                best.get(Rival.LOGGED_RECYCLED),
                best.get(Rival.BARE_RECYCLED));
    }

    private static void copyRows(
            Table table, String memory, Map<String, Double> copy, Map<String, Double> ours, Map<String, Double> bare) {
        double plain = copy.get("copy_GBps");
        for (String name : List.of(LATENCY, BANDWIDTH)) {
            table.row(
                    (name.equals(LATENCY) ? "Ping-pong" : "Stream") + memory,
                    plain,
                    rate(ours, name),
                    Table.atLeast(rate(ours, name) / plain, 0.8),
                    Table.times(rate(bare, name) / plain));
        }
    }

    private static double rate(Map<String, Double> figures, String name) {
        return name.equals(BANDWIDTH) ? figures.get(name) : (1 << 20) / figures.get(name) / 1e3;
    }

    private static Map<Rival, Map<String, Double>> measure(int ranks, int scale) {
        List<Rival> rivals = Stream.of(Rival.values())
                .filter(rival -> ranks == 2 || (rival != Rival.COPY && rival != Rival.COPY_RECYCLED))
                .toList();
        List<Map<String, Double>> best = Alternation.best(
                rivals.stream().map(rival -> rival.command(ranks, scale)).toList());
        Map<Rival, Map<String, Double>> figures = new HashMap<>();
        rivals.forEach(rival -> figures.put(rival, best.get(rivals.indexOf(rival))));
        return figures;
    }
}
