package vmpi.sim;

import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Counts what has happened, so that a run can show what it has covered. */
final class Tally {
    static final String CRASHES = "crashes";

    private final SortedMap<String, Long> counts = new TreeMap<>();

    void count(String what) {
        add(what, 1);
    }

    void add(String what, long amount) {
        counts.merge(what, amount, Long::sum);
    }

    long get(String what) {
        return counts.getOrDefault(what, 0L);
    }

    @Override
    public String toString() {
        return counts.entrySet().stream()
                .map(entry -> String.format(Locale.ROOT, "%,14d %s", entry.getValue(), entry.getKey()))
                .collect(Collectors.joining("\n"));
    }
}
