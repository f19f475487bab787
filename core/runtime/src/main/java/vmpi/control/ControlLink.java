package vmpi.control;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;
import vmpi.net.Link;

/**
 * One end of the connection between a rank and its daemon, or a daemon and {@code mpirun}. Each frame is a 32-bit length and one message. It never
 * blocks, so an interrupt does not close it, and a stopped rank does not hold up {@code mpirun}. Any thread may send.
 */
public final class ControlLink<I, O> {
    /** The socket's name in the session's folder. */
    public static final String SOCKET = "control";

    private static final int LONGEST_FRAME = 16 << 20;

    private final Link link;
    private final Class<I> incoming;
    private final ArrayDeque<ByteBuffer> unsent = new ArrayDeque<>();
    private final ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);
    private @Nullable ByteBuffer frame;

    public ControlLink(Link link, Class<I> incoming, Selector selector) throws IOException {
        this.link = link;
        this.incoming = incoming;
        link.channel().configureBlocking(false).register(selector, SelectionKey.OP_READ);
    }

    /** Queues a message for {@link #flush}. */
    public synchronized void send(O message) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeInt(0);
            RecordCodec.write(message, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        unsent.add(ByteBuffer.wrap(bytes.toByteArray()).putInt(0, bytes.size() - Integer.BYTES));
    }

    /** Writes what there is room for, and returns whether that was all. Losing the other end shows in {@link #receive}. */
    public synchronized boolean flush() {
        try {
            for (ByteBuffer first; (first = unsent.peek()) != null; unsent.remove()) {
                link.write(first);
                if (first.hasRemaining()) {
                    return false;
                }
            }
            return link.flush();
        } catch (IOException gone) {
            unsent.clear();
        }
        return true;
    }

    /** The next message, if it has all arrived. Throws once the other end is gone, or has sent nonsense. */
    public @Nullable I receive() throws IOException {
        if (frame == null) {
            if (!fill(length)) {
                return null;
            }
            if (length.getInt(0) < 0 || length.getInt(0) > LONGEST_FRAME) {
                throw new IOException("a frame of " + length.getInt(0) + " bytes");
            }
            frame = ByteBuffer.allocate(length.getInt(0));
            length.clear();
        }
        if (!fill(frame)) {
            return null;
        }
        @SuppressWarnings("ByteBufferBackingArray")
        byte[] bytes = frame.array();
        frame = null;
        return RecordCodec.read(incoming, new DataInputStream(new ByteArrayInputStream(bytes)));
    }

    public void close() {
        link.close();
    }

    private boolean fill(ByteBuffer buffer) throws IOException {
        if (link.read(buffer) < 0) {
            throw new EOFException();
        }
        return !buffer.hasRemaining();
    }
}
