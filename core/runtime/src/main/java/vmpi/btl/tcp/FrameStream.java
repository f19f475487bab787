package vmpi.btl.tcp;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.agrona.BitUtil;
import vmpi.btl.Btl;
import vmpi.btl.Fragment;
import vmpi.btl.FragmentPool;
import vmpi.jit.DontInline;
import vmpi.memory.NioBuffers;
import vmpi.memory.Region;
import vmpi.net.Link;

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
    /**
     * Long enough that the system calls and the JVM hardly count beside the kernel's copying. In longer pieces, an array would be
     * copied while the other end and the network have nothing to do.
     */
    static final int PIECE_BYTES = 256 << 10;

    /** A shorter payload is not worth a system call of its own, and goes through a buffer. */
    private static final int DIRECT_FROM_BYTES = 32 << 10;

    private final Link link;
    private final int longestPayload;
    private final Fragment fragment;
    private final Region payload = new Region();
    private final Staging in = new Staging();
    private final Staging out = new Staging();
    private final ByteBuffer[] gathered = {out.buffer, NioBuffers.window()};
    /** The place, in the receiver's own memory, of the rest of the payload that is being read; and where that began. */
    private final ByteBuffer landing = NioBuffers.window();

    private long landingAddress;
    private boolean landedLast;
    private volatile boolean unflushed;
    private boolean leaving;

    FrameStream(Link link, FragmentPool pool) {
        this.link = link;
        this.longestPayload = Math.max(PIECE_BYTES, pool.sizes().longestPayload());
        this.fragment = pool.user();
    }

    /** Returns false if there is no room. What the socket does not take at once is kept for {@link #flush}. */
    @DontInline
    synchronized boolean write(Fragment outgoing) throws IOException {
        int length = outgoing.length();
        if (out.end + frameBytes(length) > PIECE_BYTES && !flush()) {
            return false;
        }
        out.makeRoom(out.end - out.start + frameBytes(length));
        int frame = out.end;
        out.buffer
                .clear()
                .putLong(frame, length)
                .putLong(frame + WORDS, outgoing.word0)
                .putLong(frame + WORDS + 8, outgoing.word1)
                .putLong(frame + WORDS + 16, outgoing.word2)
                .putLong(frame + WORDS + 24, outgoing.word3)
                .putLong(frame + WORDS + 32, outgoing.word4);
        long address = length < DIRECT_FROM_BYTES ? 0 : outgoing.address();
        if (address == 0) {
            outgoing.read(null, out.address + frame + PAYLOAD);
        } else {
            gathered[0] = out.buffer.limit(frame + PAYLOAD).position(out.start);
            NioBuffers.point(gathered[1], address, length);
            out.start += (int) link.write(gathered);
            int sent = gathered[1].position();
            Region.copy(null, address + sent, null, out.address + frame + PAYLOAD + sent, length - sent);
        }
        out.end += frameBytes(length);
        if (!outgoing.isFollowed()) {
            flush();
        }
        return true;
    }

    /** Writes what the socket has room for, and returns whether that was all. */
    @DontInline
    synchronized boolean flush() throws IOException {
        if (out.start < out.end) {
            out.start += link.write(out.buffer.limit(out.end).position(out.start));
        }
        if (out.start == out.end) {
            out.start = 0;
            out.end = 0;
        }
        unflushed = !link.flush() || out.end > 0;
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

    /** Whether the next frame says that the peer is closing. */
    boolean hasLeft() {
        return in.end - in.start >= WORDS && in.buffer.getLong(in.start) == FAREWELL;
    }

    /** Whether {@link #fill} would find bytes, though the socket may have none. */
    boolean holdsBytes() {
        return link.holdsBytes();
    }

    boolean isUnflushed() {
        return unflushed;
    }

    /** Whether a whole frame has been read from the socket, and not yet handed over. */
    boolean hasFrame() throws IOException {
        return landingAddress == 0 ? in.end - in.start >= nextFrameBytes() : !landing.hasRemaining();
    }

    /**
     * Takes what the socket holds; a long payload straight to its place, if the receiver names one. Throws
     * {@link EOFException} once the other end has closed.
     */
    @DontInline
    void fill(Btl.Receiver receiver, int peer) throws IOException {
        int frameBytes = nextFrameBytes();
        int length = frameBytes - PAYLOAD;
        if (landingAddress == 0
                && length >= DIRECT_FROM_BYTES
                && in.end - in.start >= PAYLOAD
                && length == in.buffer.getLong(in.start)) {
            land(receiver, peer, length);
        }
        if (landingAddress != 0) {
            read(landing);
        } else {
            in.makeRoom(frameBytes);
            // Another long piece is likely to follow, and must not be drawn into the buffer.
            int limit = landedLast && length < FIRST_BYTES ? in.start + frameBytes : in.buffer.capacity();
            in.end += read(in.buffer.limit(limit).position(in.end));
            in.buffer.clear();
        }
    }

    /** The next frame, which must be whole. It stays valid until the next {@link #fill}. */
    @DontInline
    Fragment take() {
        int length = (int) in.buffer.getLong(in.start);
        landedLast = landingAddress != 0;
        Fragment next = header(landedLast ? landingAddress : in.address + in.start + PAYLOAD, length);
        in.start = landedLast ? in.end : in.start + frameBytes(length);
        landingAddress = 0;
        return next;
    }

    void close() {
        link.close();
    }

    @DontInline
    private void land(Btl.Receiver receiver, int peer, int length) {
        long address = receiver.landing(peer, header(0, length));
        if (address != 0) {
            int present = in.end - in.start - PAYLOAD;
            Region.copy(null, in.address + in.start + PAYLOAD, null, address, present);
            NioBuffers.point(landing, address + present, length - present);
            landingAddress = address;
        }
    }

    private int read(ByteBuffer into) throws IOException {
        int count = link.read(into);
        if (count < 0) {
            throw new EOFException();
        }
        return count;
    }

    private Fragment header(long payloadAddress, int length) {
        fragment.word0 = in.buffer.getLong(in.start + WORDS);
        fragment.word1 = in.buffer.getLong(in.start + WORDS + 8);
        fragment.word2 = in.buffer.getLong(in.start + WORDS + 16);
        fragment.word3 = in.buffer.getLong(in.start + WORDS + 24);
        fragment.word4 = in.buffer.getLong(in.start + WORDS + 32);
        return fragment.pointAt(payload.wrapAddress(null, payloadAddress, length));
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
            if (start == end) {
                start = 0;
                end = 0;
            }
            if (start + bytes > buffer.capacity()) {
                moveToFront(bytes);
            }
        }

        @DontInline
        private void moveToFront(int bytes) {
            buffer.limit(end).position(start);
            if (bytes > buffer.capacity()) {
                buffer = allocate(Math.max(bytes, Math.min(PIECE_BYTES, 4 * buffer.capacity())))
                        .put(buffer);
                address = Region.of(buffer).offset();
            } else {
                buffer.compact();
            }
            buffer.clear();
            end -= start;
            start = 0;
        }

        private static ByteBuffer allocate(int bytes) {
            return ByteBuffer.allocateDirect(bytes).order(LITTLE_ENDIAN);
        }
    }
}
