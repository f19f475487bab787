package vmpi.vprotocol.store;

import java.util.List;
import org.agrona.concurrent.AtomicBuffer;

/**
 * The mapped item in front of a journal's archive. An append to Chronicle costs as much as a whole message, so records
 * are written here, where they survive a kill just as well, and move on in blocks. The offsets below hold {@link Words}.
 *
 * <pre>
 *   0  format version, stored last when the item is made
 *   8  bytes in the head of each entry
 *  16  capacity for records
 *  64  committed: the stream's length; what lies beyond does not exist
 * 128  archived: the stream is in the archive up to here, and in this item from here on
 * 136  number of segments started
 * 144  start, and at 152 end, of the part that has been trimmed away
 * 160  one more than the length that has been copied to another host; 0 if there is no copy
 * 256  records
 * </pre>
 */
public final class Tail {
    static final int FORMAT = 1;

    static final int VERSION = 0;
    static final int HEAD_BYTES = 8;
    static final int CAPACITY = 16;
    static final int COMMITTED = 64;
    static final int ARCHIVED = 128;
    static final int SEGMENTS = 136;
    static final int GAP_START = 144;
    static final int GAP_END = 152;
    static final int COPIED = 160;
    static final int RECORDS = 256;
    static final List<Integer> COUNTS = List.of(COMMITTED, ARCHIVED, SEGMENTS, GAP_START, GAP_END, COPIED);

    private Tail() {}

    public static String itemName(String journal) {
        return journal + ".tail";
    }

    static String describe(int rank, String journal) {
        return "rank " + rank + "'s " + journal + " log";
    }

    static EntryFormat format(AtomicBuffer buffer, Words words, String owner) {
        long capacity = words.get(CAPACITY);
        long headBytes = words.get(HEAD_BYTES);
        if (RECORDS + capacity != buffer.capacity()
                || capacity < Geometry.SMALLEST_TAIL
                || headBytes > EntryFormat.LONGEST_HEAD) {
            throw new DamagedLogException(
                    owner + " has a tail of " + buffer.capacity() + " bytes, and should have " + (RECORDS + capacity));
        }
        return new EntryFormat((int) headBytes, (int) capacity);
    }
}
