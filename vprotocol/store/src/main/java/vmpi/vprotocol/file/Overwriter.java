package vmpi.vprotocol.file;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.agrona.BitUtil;
import vmpi.jit.DontInline;

/**
 * Writes from start to end over a file whose old bytes are not needed, and may put zeros after what it writes. A write that ended inside a page which the system has dropped
 * from its cache would wait for the disk to read that page. And Linux caches a file in larger pieces, which are a sixth faster to fill
 * and to free, only where a write covers them whole.
 */
final class Overwriter {
    static final int PAGE_BYTES = 4096;
    static final int PIECE_BYTES = 64 << 10;

    private static final ByteBuffer ZEROS = ByteBuffer.allocateDirect(PIECE_BYTES);
    private static final long UNKNOWN = -1;

    private final FileChannel file;
    private final ByteBuffer zeros = ZEROS.duplicate();
    private final ByteBuffer nothing = ZEROS.slice(0, 0);
    private final ByteBuffer[] parts = {nothing, nothing, zeros};
    private long oldBytes = UNKNOWN;

    Overwriter(FileChannel file) {
        this.file = file;
    }

    /** Nothing after these bytes may have been written yet. */
    void write(ByteBuffer bytes, long position) throws IOException {
        write(nothing, bytes, position);
    }

    /** The same for two buffers in a row. */
    @DontInline
    void write(ByteBuffer head, ByteBuffer body, long position) throws IOException {
        oldBytes = oldBytes == UNKNOWN ? file.size() : oldBytes;
        long end = position + head.remaining() + body.remaining();
        long paddedEnd = end;
        if ((end & -PAGE_BYTES) < oldBytes) {
            paddedEnd = BitUtil.align(end, PAGE_BYTES);
        } else if (end - position >= 2 * PIECE_BYTES) {
            paddedEnd = BitUtil.align(end, PIECE_BYTES);
        }
        parts[0] = head;
        parts[1] = body;
        zeros.clear().limit((int) (paddedEnd - end));
        file.position(position);
        for (long at = position; at < paddedEnd; ) {
            at += file.write(parts);
        }
    }
}
