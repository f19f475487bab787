package vmpi.vprotocol.undo;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A set of offsets in a file. */
final class Ranges {
    /** From {@code from} up to, but without, {@code to}. */
    record Range(long from, long to) {
        long length() {
            return to - from;
        }
    }

    private final NavigableMap<Long, Long> ends = new TreeMap<>();

    void add(long from, long to) {
        Map.Entry<Long, Long> before = ends.floorEntry(from);
        long start = before != null && before.getValue() >= from ? before.getKey() : from;
        Map<Long, Long> touching = ends.subMap(start, true, to, true);
        long end = touching.values().stream().reduce(to, Math::max);
        touching.clear();
        ends.put(start, end);
    }

    /** The parts of a range that are not in the set, in order. */
    List<Range> missing(long from, long to) {
        Map.Entry<Long, Long> before = ends.floorEntry(from);
        long at = before == null ? from : Math.max(from, before.getValue());
        if (at >= to) {
            return List.of();
        }
        List<Range> gaps = new ArrayList<>();
        for (Map.Entry<Long, Long> held : ends.subMap(at, to).entrySet()) {
            gaps.add(new Range(at, held.getKey()));
            at = held.getValue();
        }
        if (at < to) {
            gaps.add(new Range(at, to));
        }
        return gaps;
    }

    boolean overlaps(long from, long to) {
        Map.Entry<Long, Long> last = ends.lowerEntry(to);
        return from < to && last != null && last.getValue() > from;
    }
}
