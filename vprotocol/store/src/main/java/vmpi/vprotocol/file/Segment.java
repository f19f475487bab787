package vmpi.vprotocol.file;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import vmpi.memory.FileRemoval;

/**
 * One segment of an archive: a Chronicle queue in a folder named {@code NUMBER-START}, with one cycle file.
 */
record Segment(Path archive, int number, long start) {
    /** The only one, since the queue never rolls. */
    static final String CYCLE_FILE = "19700101F.cq4";

    private static final Pattern NAME = Pattern.compile("(\\d{1,9})-(\\d{1,18})");

    /** The segments that are in an archive's folder, by ascending number. */
    static List<Segment> list(Path archive) {
        List<Segment> segments = new ArrayList<>();
        for (String name : FileDisk.names(archive)) {
            Matcher parts = NAME.matcher(name);
            if (parts.matches()) {
                segments.add(new Segment(archive, Integer.parseInt(parts.group(1)), Long.parseLong(parts.group(2))));
            }
        }
        segments.sort(Comparator.comparingInt(Segment::number));
        return segments;
    }

    Path folder() {
        String digits = Integer.toString(number);
        return archive.resolve("0".repeat(Math.max(0, 6 - digits.length())) + digits + "-" + start);
    }

    Path file() {
        return folder().resolve(CYCLE_FILE);
    }

    /** Where its {@link StagedFile} is, if it has one. */
    Path staged() {
        return folder().resolve("staged");
    }

    void delete() {
        FileRemoval.deleteQuietly(folder());
    }
}
