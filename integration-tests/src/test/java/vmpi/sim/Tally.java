package vmpi.sim;

import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Counts what has happened, so that a run can show what it has covered. */
final class Tally {
    static final String CRASHES = "crashes";
    static final String CRASHES_WITH_FILES = "crashes in jobs with files";
    static final String CRASHES_IN_FILE_CALLS = "crashes inside a file operation";
    static final String STOPS = "stops for a round";
    static final String UNDOS = "job restarts that undid files";

    private final SortedMap<String, Long> counts = new TreeMap<>();

    void count(String what) {
        add(what, 1);
    }

    void add(String what, long amount) {
        counts.merge(what, amount, Long::sum);
    }

    void countCrash(SimProcess process) {
        count(CRASHES);
        if (process.job.plan.files()) {
            count(CRASHES_WITH_FILES);
        }
        if (process.inFileCall) {
            count(CRASHES_IN_FILE_CALLS);
        }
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
