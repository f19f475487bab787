package vmpi.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code mpirun}'s own standard output and error. */
public final class Console {
    /** The two streams, by the names that {@code --tag-output} gives them. */
    public enum Channel {
        STDOUT,
        STDERR
    }

    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");
    private static final Object MPIRUN = new Object();

    private final Target out;
    private final Target err;

    public Console(OutputStream out, OutputStream err) {
        this.out = new Target(out);
        this.err = new Target(err);
    }

    /** Text from a program or its user, with nothing left in it that a terminal would obey. */
    public static String harmless(String text) {
        return CONTROL.matcher(text).replaceAll("?");
    }

    /** Prints a message of vmpi's own. */
    public void tell(String text) {
        byte[] bytes = harmless(text + "\n").getBytes(UTF_8);
        err.write(MPIRUN, "vmpi: ".getBytes(UTF_8), bytes, 0, bytes.length);
        flush();
    }

    /** Buffers a line or a piece of one. With a tag, it is never joined to a piece from another author. */
    public void show(Channel channel, Object author, byte[] tag, byte[] bytes, int offset, int length) {
        (channel == Channel.STDOUT ? out : err).write(author, tag, bytes, offset, length);
    }

    public void flush() {
        out.flush();
        err.flush();
    }

    /** Whether nobody reads standard output any more, as after {@code | head}. */
    public boolean isClosed() {
        return out.stream.checkError();
    }

    private static final class Target {
        private final PrintStream stream;
        private @Nullable Object unfinishedBy;

        Target(OutputStream stream) {
            this.stream = new PrintStream(new BufferedOutputStream(stream, 1 << 16), false, UTF_8);
        }

        void write(Object author, byte[] tag, byte[] bytes, int offset, int length) {
            if (tag.length > 0 && !author.equals(unfinishedBy)) {
                if (unfinishedBy != null) {
                    stream.write('\n');
                }
                stream.write(tag, 0, tag.length);
            }
            stream.write(bytes, offset, length);
            unfinishedBy = bytes[offset + length - 1] == '\n' ? null : author;
        }

        void flush() {
            stream.flush();
        }
    }
}
