package vmpi.btl.tcp;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.agrona.BitUtil;
import org.agrona.CloseHelper;
import vmpi.btl.Fragment;
import vmpi.btl.FragmentPool;
import vmpi.memory.Region;

/**
 * Fragments over one connection. The rank's thread reads and writes; another may {@link #flush}. Little-endian.
 *
 * <pre>
 *  0-7   length of the payload; -1 in a farewell, after which nothing follows
 *  8-47  the fragment's header
 * 48-    the payload, padded to a multiple of 8
 * </pre>
 */
final class FrameStream {
    private static final int WORDS = Long.BYTES;
    private static final int PAYLOAD = WORDS + Fragment.HEADER_BYTES;
    private static final long FAREWELL = -1;
    private static final int FIRST_BYTES = 4 << 10;
    /** Pieces of a long message are gathered into writes of up to this size. */
    private static final int BATCH_BYTES = 132 << 10;

    private final SocketChannel channel;
    private final int longestPayload;
    private final Fragment fragment;
    private final Region payload = new Region();
    private final Staging in = new Staging();
    private final Staging out = new Staging();
    private volatile boolean unflushed;
    private boolean leaving;

    FrameStream(SocketChannel channel, FragmentPool pool) {
        this.channel = channel;
        this.longestPayload = pool.sizes().longestPayload();
        this.fragment = pool.user();
    }

    /** Returns false if there is no room. A piece of a long message may wait for the next, or for {@link #flush}. */
    synchronized boolean write(Fragment outgoing) throws IOException {
        int frameBytes = frameBytes(outgoing.length());
        if (out.end + frameBytes > Math.max(BATCH_BYTES, frameBytes) && !flush()) {
            return false;
        }
        out.makeRoom(out.end - out.start + frameBytes);
        int frame = out.end;
        out.buffer
                .clear()
                .putLong(frame, outgoing.length())
                .putLong(frame + WORDS, outgoing.word0)
                .putLong(frame + WORDS + 8, outgoing.word1)
                .putLong(frame + WORDS + 16, outgoing.word2)
                .putLong(frame + WORDS + 24, outgoing.word3)
                .putLong(frame + WORDS + 32, outgoing.word4);
        outgoing.read(null, out.address + frame + PAYLOAD);
        out.end += frameBytes;
        if (outgoing.isPipelined()) {
            unflushed = true;
        } else {
            flush();
        }
        return true;
    }

    /** Writes what the socket has room for, and returns whether that was all. */
    synchronized boolean flush() throws IOException {
        if (out.start < out.end) {
            out.start += channel.write(out.buffer.limit(out.end).position(out.start));
        }
        if (out.start == out.end) {
            out.start = 0;
            out.end = 0;
        }
        unflushed = out.end > 0;
        return !unflushed;
    }

    /** Tells the peer, once, that this end is closing on purpose. */
    synchronized void leave() throws IOException {
        if (!leaving) {
            leaving = true;
            out.makeRoom(out.end - out.start + WORDS);
            out.buffer.clear().putLong(out.end, FAREWELL);
            out.end += WORDS;
        }
        flush();
    }

    /** Whether the peer's farewell is next. */
    boolean hasLeft() {
        return in.end - in.start >= WORDS && in.buffer.getLong(in.start) == FAREWELL;
    }

    boolean isUnflushed() {
        return unflushed;
    }

    /** Whether a whole frame has been read from the socket, and not yet handed over. */
    boolean hasFrame() throws IOException {
        return in.end - in.start >= nextFrameBytes();
    }

    /** Takes what the socket holds. Throws {@link EOFException} once the other end has closed. */
    void fill() throws IOException {
        int frameBytes = nextFrameBytes();
        in.makeRoom(frameBytes > FIRST_BYTES * 4 ? Math.max(frameBytes, BATCH_BYTES) : frameBytes);
        int count = channel.read(in.buffer.clear().position(in.end));
        if (count < 0) {
            throw new EOFException();
        }
        in.end += count;
    }

    /** The next frame, which must be whole. It stays valid until the next {@link #fill}. */
    Fragment take() {
        int frame = in.start;
        int length = (int) in.buffer.getLong(frame);
        fragment.word0 = in.buffer.getLong(frame + WORDS);
        fragment.word1 = in.buffer.getLong(frame + WORDS + 8);
        fragment.word2 = in.buffer.getLong(frame + WORDS + 16);
        fragment.word3 = in.buffer.getLong(frame + WORDS + 24);
        fragment.word4 = in.buffer.getLong(frame + WORDS + 32);
        in.start += frameBytes(length);
        return fragment.pointAt(payload.wrapAddress(null, in.address + frame + PAYLOAD, length));
    }

    void close() {
        CloseHelper.quietClose(channel);
    }

    private int nextFrameBytes() throws IOException {
        long length = in.end - in.start < WORDS ? 0 : in.buffer.getLong(in.start);
        if (length < 0 || length > longestPayload) {
            throw new IOException("a frame of " + length + " bytes");
        }
        return frameBytes((int) length);
    }

    private static int frameBytes(int length) {
        return PAYLOAD + BitUtil.align(length, Long.BYTES);
    }

    /** Bytes on their way. It grows on demand, so that a connection for short messages stays small. */
    private static final class Staging {
        ByteBuffer buffer = allocate(FIRST_BYTES);
        long address = Region.of(buffer).offset();
        int start;
        int end;

        /** Makes room for so many bytes from {@link #start} on. */
        void makeRoom(int bytes) {
            if (start + bytes > buffer.capacity() || (start == end && start > 0)) {
                buffer.limit(end).position(start);
                if (bytes > buffer.capacity()) {
                    buffer = allocate(Math.max(bytes, Math.min(BATCH_BYTES, 4 * buffer.capacity())))
                            .put(buffer);
                    address = Region.of(buffer).offset();
                } else {
                    buffer.compact();
                }
                end -= start;
                start = 0;
            }
        }

        private static ByteBuffer allocate(int bytes) {
            return ByteBuffer.allocateDirect(bytes).order(LITTLE_ENDIAN);
        }
    }
}
