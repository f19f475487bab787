package bench;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs rivals in turn, several times, and keeps each one's best figures: the lowest, or for a bandwidth the highest. */
final class Alternation {
    static final int TURNS = Integer.getInteger("bench.turns", 5);

    /** For runs of many seconds. */
    static final int LONG_TURNS = (TURNS + 1) / 2;

    private Alternation() {}

    static List<Map<String, Double>> best(List<List<String>> rivals) {
        return best(rivals, TURNS, Run::figures);
    }

    static List<Map<String, Double>> best(
            List<List<String>> rivals, int turns, Function<Run, Map<String, Double>> figures) {
        List<Map<String, Double>> best = Stream.<Map<String, Double>>generate(LinkedHashMap::new)
                .limit(rivals.size())
                .toList();
        for (int turn = 0; turn < turns; turn++) {
            for (int i = 0; i < rivals.size(); i++) {
                Map<String, Double> kept = best.get(i);
                figures.apply(Run.of(rivals.get(i)))
                        .forEach((name, value) ->
                                kept.merge(name, value, name.endsWith("GBps") ? Math::max : Math::min));
            }
        }
        return best;
    }
}
