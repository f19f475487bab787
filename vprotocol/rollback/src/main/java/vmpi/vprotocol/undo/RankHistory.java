package vmpi.vprotocol.undo;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One rank's before-images, by interval and path. An <em>interval</em> begins at a checkpoint or with a new process,
 * and is identified by that time. The oldest interval reaches back to the start of the job.
 */
final class RankHistory {
    /** What a restart from the top goes back to. */
    static final long TOP = 0;

    final NavigableMap<Long, Map<String, BeforeImage>> intervals = new TreeMap<>();

    /** No restart can go back to a checkpoint before this one. */
    long released;

    private long images;
    private long pieces;
    private long savedBytes;

    /** Whether those three are right. A log that is being read has a release for each save, and is counted once. */
    private boolean isCounted = true;

    @Nullable
    BeforeImage find(long interval, String path) {
        Map<String, BeforeImage> byPath = intervals.get(interval);
        return byPath == null ? null : byPath.get(path);
    }

    void add(long interval, BeforeImage image) {
        intervals.computeIfAbsent(interval, key -> new HashMap<>()).put(image.path, image);
        images++;
    }

    void add(BeforeImage image, BeforeImage.Piece piece) {
        image.add(piece);
        count(piece);
    }

    Stream<BeforeImage> all() {
        return since(TOP);
    }

    /** The before-images of the changes after a checkpoint, older intervals first. */
    Stream<BeforeImage> since(long mark) {
        return intervals.tailMap(mark).values().stream().flatMap(byPath -> byPath.values().stream());
    }

    /** The before-images of one path, oldest first, in the intervals from {@code from} up to {@code to}. */
    List<BeforeImage> of(String path, long from, long to) {
        List<BeforeImage> found = new ArrayList<>();
        for (Map<String, BeforeImage> byPath : intervals.subMap(from, to).values()) {
            BeforeImage image = byPath.get(path);
            if (image != null) {
                found.add(image);
            }
        }
        return found;
    }

    /** All that the rank has done to a path since a checkpoint. */
    PathTally tally(String path, long mark) {
        PathTally sum = new PathTally();
        of(path, mark, Long.MAX_VALUE).forEach(image -> sum.then(image.tally));
        return sum;
    }

    /** Merges the intervals before a checkpoint into one. */
    void release(long mark) {
        released = Math.max(released, mark);
        Iterator<Map<String, BeforeImage>> older =
                intervals.headMap(mark).values().iterator();
        if (older.hasNext()) {
            Map<String, BeforeImage> first = older.next();
            while (older.hasNext()) {
                older.next().forEach((path, image) -> first.merge(path, image, BeforeImage::then));
                older.remove();
            }
        }
        isCounted = false;
    }

    /** Forgets the intervals from {@code from} up to {@code to}. */
    void forget(long from, long to) {
        intervals.subMap(from, to).clear();
        isCounted = false;
    }

    void forget(Set<BeforeImage> unwanted) {
        intervals.values().forEach(byPath -> byPath.values().removeIf(unwanted::contains));
        isCounted = false;
    }

    long images() {
        recount();
        return images;
    }

    long pieces() {
        recount();
        return pieces;
    }

    /** How many old bytes are in the log. */
    long savedBytes() {
        recount();
        return savedBytes;
    }

    /** The size of the linked files that only a restart from before this checkpoint needs. */
    long linkedBytesBefore(long mark) {
        return intervals.headMap(mark).values().stream()
                .flatMap(byPath -> byPath.values().stream())
                .flatMap(image -> image.pieces().stream())
                .filter(piece -> piece.kept() != null)
                .mapToLong(BeforeImage.Piece::length)
                .sum();
    }

    private void recount() {
        if (isCounted) {
            return;
        }
        isCounted = true;
        images = 0;
        pieces = 0;
        savedBytes = 0;
        all().forEach(image -> {
            images++;
            image.pieces().forEach(this::count);
        });
    }

    private void count(BeforeImage.Piece piece) {
        pieces++;
        savedBytes += piece.kept() == null ? piece.length() : 0;
    }
}
