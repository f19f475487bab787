package vmpi.job;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A line of {@code timeline.txt}: the four fields, with blanks between them. The times are those at which {@code mpirun}
 * learnt of things, so they cost the ranks nothing and come from one clock.
 *
 * @param value the incarnation that starts, the calls that were replayed, or the exit status
 */
public record Milestone(long epochMs, int rank, Kind kind, long value) {
    public enum Kind {
        START,
        LIVE,
        CHECKPOINT,
        END
    }

    static final String FILE = "timeline.txt";

    private static final Pattern LINE =
            Pattern.compile("(\\d{1,15}) (\\d{1,4}) (START|LIVE|CHECKPOINT|END) (-?\\d{1,18})");

    /** Hands over a job's milestones in order. A line that a kill has torn is passed over. */
    public static void read(Path folder, Consumer<Milestone> reader) throws IOException {
        TextFiles.forEachLine(folder.resolve(FILE), line -> {
            Matcher fields = LINE.matcher(line);
            if (fields.matches()) {
                reader.accept(new Milestone(
                        Long.parseLong(fields.group(1)),
                        Integer.parseInt(fields.group(2)),
                        Kind.valueOf(fields.group(3)),
                        Long.parseLong(fields.group(4))));
            }
        });
    }

    String line() {
        return epochMs + " " + rank + " " + kind + " " + value;
    }
}
