package bench;

import static bench.Commands.PESSIMIST;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Allocation, matching, memory and idling. */
final class FootprintRows {
    private static final double MIB = 1 << 20;
    private static final int RECORD_HEAD_BYTES = 48;
    private static final List<String> PROTOCOLS = List.of("", PESSIMIST);

    private FootprintRows() {}

    static void print() {
        Table table = new Table("Footprint", "Measure", "vmpi", "`pessimist`");
        row(table, "Bytes allocated for each blocking message", 2, "allocation 1000000", "bytes", 1);
        row(
                table,
                "Peak resident memory of the largest of 64 ranks, MiB (at most 100)",
                64,
                "crowd 20",
                "resident",
                MIB);
        row(table, "Share of a core in a wait of a minute, % (under 5)", 2, "idle 60", "percent", 1);
        matching();
        memory();
    }

    private static void row(Table table, String label, int ranks, String arguments, String name, double unit) {
        List<Double> values = PROTOCOLS.stream()
                .map(options ->
                        Run.of(footprint(ranks, options, arguments)).figures().get(name) / unit)
                .toList();
        table.row(label, values.get(0), values.get(1));
    }

    private static void matching() {
        List<Map<String, Double>> best =
                Alternation.best(List.of(footprint(2, "", "matching 100"), footprint(2, "", "matching 100000")));
        Table table = new Table("Matching", "8 B latency, µs, behind", "100", "100,000", "Ratio");
        for (String kind : List.of("unexpected messages", "posted receives")) {
            String name = kind.substring(0, kind.indexOf(' ')) + "_us";
            double few = best.get(0).get(name);
            double many = best.get(1).get(name);
            table.row(kind, few, many, Table.times(many / few));
        }
    }

    /** The log grows tenfold through more messages, and through longer ones. */
    private static void memory() {
        Table table = new Table(
                "Memory as the log grows, MiB",
                "Messages of a rank",
                "Its log",
                "Run: heap",
                "peak resident",
                "Replay: heap",
                "peak resident",
                "No protocol: peak resident");
        memory(table, 200_000, 1024);
        memory(table, 2_000_000, 56);
        memory(table, 2_000_000, 1024);
    }

    /** Rank 1 is killed at its last receive, so its figures are those of a replay. */
    private static void memory(Table table, int steps, int bytes) {
        String options = PESSIMIST + " --chaos rank=1,call=" + (2 * steps - 1);
        String arguments = "memory " + steps + " " + bytes;
        Map<String, Double> used = Run.of(footprint(2, options, arguments)).figures();
        table.row(
                String.format(Locale.ROOT, "%,d of %d B", steps, bytes),
                steps / MIB * (bytes + RECORD_HEAD_BYTES),
                used.get("heap_0") / MIB,
                used.get("resident_0") / MIB,
                used.get("heap_1") / MIB,
                used.get("resident_1") / MIB,
                Run.of(footprint(2, "", arguments)).figures().get("resident_0") / MIB);
    }

    static List<String> footprint(int ranks, String options, String arguments) {
        return Commands.vmpi(ranks, options, "bench.Footprint " + arguments);
    }
}
