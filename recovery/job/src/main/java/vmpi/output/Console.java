package vmpi.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.LocalDateTime;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * {@code mpirun}'s own standard output and error. Both may lead to one file, so at most one of them has unwritten bytes
 * at any time.
 */
public final class Console {
    /** The two streams, by the names that {@code --tag-output} gives them. */
    public enum Channel {
        STDOUT,
        STDERR
    }

    static final String PREFIX = "vmpi: ";

    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");

    private final Printer out;
    private final Printer err;
    /** For vmpi's own messages. */
    private final Printer own;

    private @Nullable Supplier<LocalDateTime> clock;
    private RankFiles files = RankFiles.NONE;

    /** {@code shared} if both lead into the same file. */
    public Console(Outlet out, Outlet err, boolean shared) {
        this(out, err, shared, null);
    }

    /** vmpi's own messages go to {@code messages}, or without that to {@code err}. */
    Console(Outlet out, Outlet err, boolean shared, @Nullable Outlet messages) {
        Printer standard = new Printer(out, bytes -> {});
        this.out = standard;
        this.err = new Printer(err, bytes -> standard.skip(shared ? bytes : 0));
        this.own = messages == null ? this.err : new Printer(messages, bytes -> {});
    }

    /** Call these two before any rank has printed. */
    void showTimes(Supplier<LocalDateTime> source) {
        clock = source;
    }

    void writeTo(RankFiles where) {
        files = where;
    }

    LineStyle style(boolean tagged) {
        return new LineStyle(tagged, clock);
    }

    /** A failure to write it counts as one of standard output. */
    Optional<RankFile> openFile(int rank, Channel channel) {
        return files.of(rank, channel).map(path -> new RankFile(path, out::fail));
    }

    /** Text from a program or its user, with nothing left in it that a terminal would obey. */
    public static String harmless(String text) {
        return CONTROL.matcher(text).replaceAll("?");
    }

    /** Prints a message of vmpi's own. */
    public void tell(String text) {
        tell(Channel.STDERR, text);
    }

    public void flush() {
        out.flush();
        err.flush();
    }

    /** Why standard output cannot be written any more, as after {@code | head} or on a full disk. */
    public Optional<String> failure() {
        return Optional.ofNullable(out.failure()).map(IOException::getMessage);
    }

    void tell(Channel channel, String text) {
        byte[] bytes = harmless(PREFIX + text + "\n").getBytes(UTF_8);
        flush();
        Printer printer = channel == Channel.STDOUT ? out : own;
        printer.remark(null, bytes, 0, bytes.length);
        printer.flush();
    }

    /** The printer for a channel. It may be used until the other channel's is asked for. */
    Printer printer(Channel channel) {
        (channel == Channel.STDOUT ? err : out).flush();
        return channel == Channel.STDOUT ? out : err;
    }
}
