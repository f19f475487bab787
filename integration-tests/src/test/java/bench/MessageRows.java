package bench;

import static bench.Commands.PESSIMIST;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Messages and collectives, against Open MPI's C and against bare loops. */
final class MessageRows {
    private static final double NONE = Double.NaN;
    /** The target of a long logged message in a short run, where every page of the log is new. */
    private static final double NEAR_BARE = 1.25;

    /** A figure, with its targets without a protocol and under {@code pessimist}. */
    private record Measure(String label, String name, double plain, double logged) {
        boolean isRate() {
            return name.endsWith("GBps");
        }

        boolean isLong() {
            return name.contains("1MiB");
        }

        String ratio(Map<String, Double> ours, Map<String, Double> theirs, double target) {
            double ratio = ours.get(name) / theirs.get(name);
            if (Double.isNaN(target)) {
                return Table.times(ratio);
            }
            return isRate() ? Table.atLeast(ratio, target) : Table.atMost(ratio, target);
        }

        double timeAgainst(Map<String, Double> ours, Map<String, Double> theirs) {
            return isRate() ? theirs.get(name) / ours.get(name) : ours.get(name) / theirs.get(name);
        }
    }

    private static final Measure BANDWIDTH = new Measure("1 MiB bandwidth, GB/s", "bw_1MiB_direct_GBps", 1.5, 0.5);
    private static final Measure CROWDED = new Measure("8 B `allReduce` on 8 ranks, µs", "crowded_us", 1.05, 1.3);
    private static final List<Measure> MEASURES = List.of(
            new Measure("8 B latency, direct buffer, µs", "lat_8B_direct_us", 0.9, 1.1),
            new Measure("8 B latency, array, µs", "lat_8B_array_us", 0.9, 1.1),
            new Measure("8 B latency, `ANY_SOURCE`, µs", "lat_8B_anysource_us", 0.9, 1.3),
            new Measure("4 KiB latency, µs", "lat_4KiB_array_us", 0.7, 1.0),
            new Measure("8 B stream, µs a message", "stream_8B_us", 0.9, 1.3),
            new Measure("8 B `allReduce`, µs", "allreduce_8B_us", 0.9, 1.3),
            new Measure("8 B `bcast`, µs", "bcast_8B_us", 0.9, 1.3),
            new Measure("8 B `allToAll`, µs", "alltoall_8B_us", 0.9, 1.3),
            CROWDED,
            new Measure("1 MiB latency, µs", "lat_1MiB_array_us", 0.8, 2.5),
            BANDWIDTH,
            new Measure("1 MiB `allReduce`, µs", "allreduce_1MiB_us", 1.05, 2.5),
            new Measure("1 MiB `bcast`, µs", "bcast_1MiB_us", 1.05, 2.5),
            new Measure("1 MiB `allToAll`, µs", "alltoall_1MiB_us", 1.0, 2.5));
    private static final List<Measure> FIRST_MESSAGES = List.of(
            new Measure("the first 400 of 1 MiB, µs", "first_1MiB_us", 2, NONE),
            new Measure("the next 40,000 of 8 B, µs", "first_8B_us", 8, NONE));

    /** In the order of their turns, which keeps those that need new pages apart from each other. */
    private enum Rival {
        C,
        LOGGED,
        PLAIN,
        BARE_LOGGED,
        BARE;

        List<String> command(int ranks, Object argument) {
            String program = " bench.Pt2pt " + argument;
            String bare = " bench.Bare " + ranks + " " + argument;
            return switch (this) {
                case C -> Commands.openMpi(ranks, "--mca btl self,vader", argument);
                case PLAIN -> Commands.vmpi(ranks, "", program);
                case LOGGED -> Commands.vmpi(ranks, PESSIMIST, program);
                case BARE -> Commands.java(bare);
                case BARE_LOGGED -> Commands.java(bare + " logged");
            };
        }
    }

    private MessageRows() {}

    static void sharedMemory() {
        Map<Rival, Map<String, Double>> best = measure(2, 1, Alternation.TURNS, Rival.values());
        measure(8, 10, Alternation.TURNS, Rival.values())
                .forEach((rival, crowded) -> best.get(rival).put(CROWDED.name, crowded.get("allreduce_8B_us")));
        Map<Rival, Map<String, Double>> steady = measure(2, "steady", Alternation.LONG_TURNS, Rival.C, Rival.LOGGED);
        Map<String, Double> c = best.get(Rival.C);
        Map<String, Double> plain = best.get(Rival.PLAIN);
        Map<String, Double> logged = best.get(Rival.LOGGED);
        Map<String, Double> bareLogged = best.get(Rival.BARE_LOGGED);

        Table table = new Table("Shared memory, no protocol", "Measure", "C", "vmpi", "against C", "Bare loop");
        for (Measure row : MEASURES) {
            table.row(
                    row.label,
                    c.get(row.name),
                    plain.get(row.name),
                    row.ratio(plain, c, row.plain),
                    row.ratio(best.get(Rival.BARE), c, NONE));
        }
        table = new Table("Short messages, `pessimist`", "Measure", "`pessimist`", "against C", "Bare loop");
        for (Measure row : MEASURES) {
            if (!row.isLong()) {
                table.row(
                        row.label,
                        logged.get(row.name),
                        row.ratio(logged, c, row.logged),
                        row.ratio(bareLogged, c, NONE));
            }
        }
        table = new Table(
                "Long messages, `pessimist`",
                "Measure",
                "Sustained: C",
                "`pessimist`",
                "against C",
                "Short run: `pessimist`",
                "against the bare loop");
        Chart chart = new Chart();
        for (Measure row : MEASURES) {
            Map<Rival, Map<String, Double>> run = row.isLong() ? steady : best;
            chart.add(
                    row.label.substring(0, row.label.lastIndexOf(',')).replace("`", ""),
                    row.timeAgainst(plain, c),
                    row.timeAgainst(run.get(Rival.LOGGED), run.get(Rival.C)));
            if (row.isLong()) {
                table.row(
                        row.label,
                        steady.get(Rival.C).get(row.name),
                        steady.get(Rival.LOGGED).get(row.name),
                        row.ratio(steady.get(Rival.LOGGED), steady.get(Rival.C), row.logged),
                        logged.get(row.name),
                        row.ratio(logged, bareLogged, row.isRate() ? 1 / NEAR_BARE : NEAR_BARE));
            }
        }
        chart.writeIfAsked();
    }

    static void cold() {
        Map<Rival, Map<String, Double>> best = measure(2, "cold", Alternation.TURNS, Rival.C, Rival.PLAIN);
        Table table = new Table("A job's first messages, no protocol", "Latency of", "C", "vmpi", "against C");
        for (Measure row : FIRST_MESSAGES) {
            table.row(
                    row.label,
                    best.get(Rival.C).get(row.name),
                    best.get(Rival.PLAIN).get(row.name),
                    row.ratio(best.get(Rival.PLAIN), best.get(Rival.C), row.plain));
        }
    }

    static void tcp() {
        List<Map<String, Double>> best = Alternation.best(List.of(
                Commands.openMpi(2, "--mca btl self,tcp --mca btl_tcp_if_include lo", 10),
                Commands.vmpi(2, "--mca btl self,tcp", "bench.Pt2pt 10"),
                Commands.java("bench.BareSocket")));
        Table table = new Table("TCP over loopback, two ranks", "Measure", "C", "vmpi", "against C", "Bare loop");
        for (Measure row : List.of(MEASURES.get(0), MEASURES.get(1), BANDWIDTH)) {
            table.row(
                    row.label,
                    best.get(0).get(row.name),
                    best.get(1).get(row.name),
                    row.ratio(best.get(1), best.get(0), row.isRate() ? 0.9 : 1.1),
                    row.ratio(best.get(2), best.get(0), NONE));
        }
    }

    private static Map<Rival, Map<String, Double>> measure(int ranks, Object argument, int turns, Rival... rivals) {
        List<Map<String, Double>> best = Alternation.best(
                Stream.of(rivals).map(rival -> rival.command(ranks, argument)).toList(), turns, Run::figures);
        Map<Rival, Map<String, Double>> figures = new EnumMap<>(Rival.class);
        for (int i = 0; i < rivals.length; i++) figures.put(rivals[i], best.get(i));
        return figures;
    }
}
