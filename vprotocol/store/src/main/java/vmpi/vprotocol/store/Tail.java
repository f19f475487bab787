package vmpi.vprotocol.store;

import java.util.List;
import org.agrona.concurrent.AtomicBuffer;

/**
 * The mapped item in front of a journal's archive. An append to Chronicle costs as much as a whole message, so entries
 * are written here, where they survive a kill just as well, and are archived many at a time. The offsets below hold
 * {@link Words}.
 *
 * <pre>
 *   0  format version, stored last when the item is made
 *   8  bytes in the head of each entry
 *  16  bytes in each block
 *  24  the position to which it was last rewound; older segments than the number at 32 hold forgotten entries from there on
 *  64  committed: the journal's length; what lies beyond does not exist
 * 128  archived: the journal is in the archive up to here, and only in the tail from here on
 * 136  number of segments started
 * 144  start, and at 152 end, of the part that has been trimmed away
 * 160  one more than the length that would survive this host; 0 if there is no copy
 * 168  number of blocks
 * 176  the current block
 * 184  three words for each block: see {@link TailRing}
 * 256  the blocks; at 1024 if there are more than three
 * </pre>
 */
public final class Tail {
    static final int FORMAT = 2;

    static final int VERSION = 0;
    static final int HEAD_BYTES = 8;
    static final int BLOCK_BYTES = 16;
    static final int REWOUND_TO = 24;
    static final int SEGMENTS_AT_REWIND = 32;
    static final int COMMITTED = 64;
    static final int ARCHIVED = 128;
    static final int SEGMENTS = 136;
    static final int GAP_START = 144;
    static final int GAP_END = 152;
    static final int COPIED = 160;
    static final int BLOCK_COUNT = 168;
    static final int CURRENT_BLOCK = 176;
    static final int BLOCK_TABLE = 184;
    static final int BLOCKS = 256;
    private static final int MANY_BLOCKS = 1024;
    static final List<Integer> COUNTS =
            List.of(REWOUND_TO, SEGMENTS_AT_REWIND, COMMITTED, ARCHIVED, SEGMENTS, GAP_START, GAP_END, COPIED);

    private Tail() {}

    public static String itemName(String journal) {
        return journal + ".tail";
    }

    /** The offset of the first block. */
    static int headerBytes(long blocks) {
        return blocks > TailRing.FEW_BLOCKS ? MANY_BLOCKS : BLOCKS;
    }

    static String describe(int rank, String journal) {
        return (rank == Disk.MPIRUN ? "mpirun" : "rank " + rank) + "'s " + journal + " log";
    }

    /** Also checks that the sizes in the header fit the item. */
    static EntryFormat format(AtomicBuffer buffer, Words words, String owner) {
        long blockBytes = words.get(BLOCK_BYTES);
        long blocks = words.get(BLOCK_COUNT);
        long headBytes = words.get(HEAD_BYTES);
        if (blockBytes < Geometry.SMALLEST_BLOCK
                || blockBytes > Geometry.LARGEST_BLOCK
                || blocks > TailRing.MOST_BLOCKS
                || headBytes > EntryFormat.LONGEST_HEAD) {
            throw new DamagedLogException(owner + " has impossible sizes in its tail");
        }
        if (headerBytes(blocks) + blocks * blockBytes != buffer.capacity()) {
            throw new DamagedLogException(owner + " has a tail of " + buffer.capacity() + " bytes, and should have "
                    + (headerBytes(blocks) + blocks * blockBytes));
        }
        return new EntryFormat((int) headBytes, (int) blockBytes);
    }
}
