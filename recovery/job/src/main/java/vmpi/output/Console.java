package vmpi.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Optional;
import java.util.regex.Pattern;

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

    /** {@code shared} if both lead into the same file. */
    public Console(Outlet out, Outlet err, boolean shared) {
        Printer standard = new Printer(out, bytes -> {});
        this.out = standard;
        this.err = new Printer(err, bytes -> standard.skip(shared ? bytes : 0));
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
        printer(channel).remark(null, bytes, 0, bytes.length);
        flush();
    }

    /** The printer for a channel. It may be used until the other channel's is asked for. */
    Printer printer(Channel channel) {
        (channel == Channel.STDOUT ? err : out).flush();
        return channel == Channel.STDOUT ? out : err;
    }
}
