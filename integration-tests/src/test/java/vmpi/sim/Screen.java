package vmpi.sim;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import vmpi.output.OutputFilter;

/** What the user has been shown of one rank's output. Each line starts with its number. */
final class Screen implements OutputFilter.Sink {
    private final int rank;
    private final SortedMap<Integer, String> lines = new TreeMap<>();
    private int last = -1;
    private boolean warned;

    Screen(int rank) {
        this.rank = rank;
    }

    @Override
    public void show(byte[] bytes, int offset, int length) {
        String line = new String(bytes, offset, length, StandardCharsets.UTF_8).strip();
        int number = Integer.parseInt(line.substring(0, line.indexOf(' ')));
        if (number <= last) {
            throw new AssertionError("rank " + rank + "'s line " + number + " is shown after line " + last);
        }
        last = number;
        lines.put(number, line);
    }

    @Override
    public void differs() {
        warned = true;
    }

    /** The whole job prints again. */
    void forget() {
        last = -1;
        warned = false;
    }

    void clear() {
        lines.clear();
    }

    void check(History history) {
        List<String> printed = history.entries().stream()
                .filter(Entry.Printed.class::isInstance)
                .map(entry -> ((Entry.Printed) entry).line())
                .toList();
        if (warned || !printed.equals(List.copyOf(lines.headMap(last + 1).values()))) {
            throw new AssertionError("rank " + rank + " has printed " + printed + ", and the user has seen "
                    + lines.values() + (warned ? " with a warning" : ""));
        }
    }
}
