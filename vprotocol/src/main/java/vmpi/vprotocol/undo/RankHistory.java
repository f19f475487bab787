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
 * One rank's images, by stretch and path. A stretch is known by the time at which it began: at a checkpoint, or with a
 * new process. The oldest stretch reaches back to the top.
 */
final class RankHistory {
    /** What a restart from the top goes back to. */
    static final long TOP = 0;

    final NavigableMap<Long, Map<String, Image>> stretches = new TreeMap<>();

    /** No checkpoint before this one can be gone back to. */
    long released;

    private long images;
    private long pieces;
    private long savedBytes;

    @Nullable
    Image find(long stretch, String path) {
        Map<String, Image> byPath = stretches.get(stretch);
        return byPath == null ? null : byPath.get(path);
    }

    void add(long stretch, Image image) {
        stretches.computeIfAbsent(stretch, key -> new HashMap<>()).put(image.path, image);
        images++;
    }

    void add(Image image, Image.Piece piece) {
        image.add(piece);
        count(piece);
    }

    Stream<Image> all() {
        return since(TOP);
    }

    /** The images of the changes after a checkpoint, older stretches first. */
    Stream<Image> since(long mark) {
        return stretches.tailMap(mark).values().stream().flatMap(byPath -> byPath.values().stream());
    }

    /** The images of one path, oldest first, in the stretches from {@code from} up to {@code to}. */
    List<Image> of(String path, long from, long to) {
        List<Image> found = new ArrayList<>();
        for (Map<String, Image> byPath : stretches.subMap(from, to).values()) {
            Image image = byPath.get(path);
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

    /** Merges the stretches before a checkpoint into one. */
    void release(long mark) {
        released = Math.max(released, mark);
        Iterator<Map<String, Image>> older = stretches.headMap(mark).values().iterator();
        if (older.hasNext()) {
            Map<String, Image> first = older.next();
            while (older.hasNext()) {
                older.next().forEach((path, image) -> first.merge(path, image, Image::then));
                older.remove();
            }
        }
        recount();
    }

    /** Forgets the stretches from {@code from} up to {@code to}. */
    void forget(long from, long to) {
        stretches.subMap(from, to).clear();
        recount();
    }

    void forget(Set<Image> unwanted) {
        stretches.values().forEach(byPath -> byPath.values().removeIf(unwanted::contains));
        recount();
    }

    long images() {
        return images;
    }

    long pieces() {
        return pieces;
    }

    /** How many old bytes are in the log. */
    long savedBytes() {
        return savedBytes;
    }

    private void recount() {
        images = 0;
        pieces = 0;
        savedBytes = 0;
        all().forEach(image -> {
            images++;
            image.pieces().forEach(this::count);
        });
    }

    private void count(Image.Piece piece) {
        pieces++;
        savedBytes += piece.kept() == null ? piece.length() : 0;
    }
}
