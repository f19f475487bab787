package vmpi.btl.shm;

import org.agrona.BitUtil;
import vmpi.btl.Fragment;
import vmpi.btl.FragmentSizes;

/**
 * A ring is a page of control words and a chain of chunks. Its writer reuses the chunks that the reader has left, and
 * takes new ones when the reader lags, so that a busy receiver does not hold up its senders. Native byte order; a ring
 * never outlives its job, so it has no version.
 *
 * <pre>
 * control page  0-7    how many chunks the reader has left behind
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
    static final int FIRST_CHUNK = 4096;
    static final int LINE = 64;
    static final int HEADER = Long.BYTES;
    static final int FIRST_STAMP = 1;

    private static final int SHORT_PAYLOAD = HEADER + Fragment.HEADER_BYTES;

    private RingLayout() {}

    /** Room for the longest frame and a link. */
    static int chunkBytes(FragmentSizes sizes) {
        return BitUtil.align(frameBytes(sizes.longestPayload()) + LINE, FIRST_CHUNK);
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
