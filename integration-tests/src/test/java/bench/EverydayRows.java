package bench;

import java.util.List;
import java.util.Map;

/** What it costs to make identity hashes, fork-join tasks and random numbers repeatable. */
final class EverydayRows {
    private static final double TARGET = 1.1;

    private EverydayRows() {}

    static void print() {
        List<Map<String, Double>> best = Alternation.best(List.of(
                Commands.vmpi(1, "--bind-to none", "bench.EverydayLoops"),
                Commands.vmpi(1, "--bind-to none " + Commands.PESSIMIST, "bench.EverydayLoops")));
        Table table = new Table("Everyday Java", "Loop", "No protocol, ms", "`pessimist`, ms", "Ratio");
        row(table, "500 hash sets of 1,000 new objects", "sets_ms", best);
        row(table, "5,000 parallel streams of 1,000 square roots", "streams_ms", best);
        row(table, "20 million draws from `ThreadLocalRandom` in a pool's tasks", "draws_ms", best);
    }

    private static void row(Table table, String label, String figure, List<Map<String, Double>> best) {
        double plain = best.get(0).get(figure);
        double logged = best.get(1).get(figure);
        table.row(label, plain, logged, Table.atMost(logged / plain, TARGET));
    }
}
