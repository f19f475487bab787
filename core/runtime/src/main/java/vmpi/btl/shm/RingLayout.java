package vmpi.btl.shm;

import org.agrona.BitUtil;
import vmpi.btl.Fragment;

/**
 * A ring is a control block and a chain of chunks, all in its writer's {@link Arena}. Its writer reuses the chunks that the reader has left, and
 * takes new ones when the reader lags, so that a busy receiver does not hold up its senders. Native byte order; a ring
 * never outlives its job, so it has no version.
 *
 * <pre>
 * control block 0-7    how many chunks the reader has left behind
 *               8-11   the offset of the first chunk
 * frame         0-7    the flag: a stamp in the high half, the payload's length in the low one; written last
 *               8-47   the fragment's header
 *               48-63  a payload of up to 16 bytes, which so shares the flag's cache line
 *               64-    a longer payload
 * link          0-7    a flag whose low half is the complement of the next chunk's offset
 * </pre>
 *
 * Frames start on cache lines. Stamps count frames and links from 1, so nobody has to clear what has been read.
 */
final class RingLayout {
    static final int CHUNKS_LEFT = 0;
    static final int FIRST_CHUNK = Long.BYTES;
    static final int LINE = 64;
    static final int HEADER = Long.BYTES;
    static final int FIRST_STAMP = 1;

    private static final int SHORT_PAYLOAD = HEADER + Fragment.HEADER_BYTES;

    private RingLayout() {}

    /** Room for a frame and a link. Processors fetch cache lines in pairs, which two rings must not share. */
    static int chunkBytes(int payload) {
        return BitUtil.align(frameBytes(payload) + LINE, 2 * LINE);
    }

    static int payloadOffset(int length) {
        return length <= LINE - SHORT_PAYLOAD ? SHORT_PAYLOAD : LINE;
    }

    static int frameBytes(int length) {
        return BitUtil.align(payloadOffset(length) + length, LINE);
    }

    static long flag(int stamp, int lowHalf) {
        return (long) stamp << 32 | Integer.toUnsignedLong(lowHalf);
    }

    static int stamp(long flag) {
        return (int) (flag >>> 32);
    }
}
