package vmpi.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What comes before each line of a rank.
 *
 * @param clock gives the time of a line, if that is wanted
 */
record LineStyle(boolean tagged, @Nullable Supplier<LocalDateTime> clock) {
    /** As in "Thu Dec 31 19:10:28 2026". */
    private static final int TIME_BYTES = 24;

    boolean hasPrefix() {
        return tagged || clock != null;
    }

    /** How many bytes the time takes, which comes first. */
    int timeBytes() {
        return clock == null ? 0 : TIME_BYTES;
    }

    /** The prefix of a stream, with room for the time. */
    byte[] prefix(int rank, String stream) {
        return (" ".repeat(timeBytes()) + (clock != null && !tagged ? "" : "[1," + rank + "]") + "<" + stream + ">:")
                .getBytes(UTF_8);
    }

    /** Writes the time into a {@link #prefix}, and returns that. */
    byte[] stamp(byte[] prefix) {
        if (clock != null) {
            System.arraycopy(Formats.TIME.format(clock.get()).getBytes(UTF_8), 0, prefix, 0, TIME_BYTES);
        }
        return prefix;
    }

    /** Loaded only by a job that wants the time. */
    private static final class Formats {
        static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss yyyy", Locale.US);
    }
}
