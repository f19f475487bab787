package vmpi.vprotocol.store;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.VarHandle;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.AtomicBuffer;
import vmpi.jit.DontInline;
import vmpi.memory.Region;

/**
 * The blocks of a {@link Tail}, which the writer fills in turn. What has been archived stays readable in its block until
 * that is reused, so a short replay needs neither the archive nor Chronicle. The first block is never reused, since every
 * replay begins with the set-up. In a tail of more than three blocks, full ones may wait to be archived until their turn comes again.
 *
 * <p>Each block has three words: the position of its first byte, plus 1 if that is inside an entry, the position up to which it has been archived, and the
 * sum of the checksums of the records between. A power cut may leave a block older than its words, so archived bytes are
 * taken from it only if it holds whole entries, which pass their checksums and give that sum.
 */
final class TailRing {
    /** The first, the previous and the current. */
    static final int FEW_BLOCKS = 3;

    static final int MOST_BLOCKS = 17;

    static final int START = 0;
    static final int ARCHIVED = 8;
    static final int CHECKSUM = 16;

    /** What {@link #sumOf} returns for bytes that are not whole, valid entries. */
    static final long INVALID = -1;

    private static final int ROW_BYTES = 24;
    private static final long INSIDE_ENTRY = 1;

    private final AtomicBuffer tail;
    private final Words words;
    private final String owner;
    private final int blocks;
    private final int blockBytes;
    private final int firstOffset;
    private final EntryFormat format;

    /** The words of the block whose checksum was last found to hold, so that it is not computed for each read. */
    private int checkedBlock = -1;

    private long checkedStart;

    private long checkedEnd;
    private long checkedSum;

    TailRing(AtomicBuffer tail, Words words, EntryFormat format, String owner) {
        this.format = format;
        this.tail = tail;
        this.words = words;
        this.owner = owner;
        this.blocks = (int) words.get(Tail.BLOCK_COUNT);
        this.blockBytes = (int) words.get(Tail.BLOCK_BYTES);
        this.firstOffset = Tail.headerBytes(blocks);
    }

    /** The offset in the tail of one of a block's words. */
    static int word(int block, int field) {
        return Tail.BLOCK_TABLE + block * ROW_BYTES + field;
    }

    int blockBytes() {
        return blockBytes;
    }

    /** The offset in the tail of a block's first byte. */
    int offset(int block) {
        return firstOffset + block * blockBytes;
    }

    int current() {
        long block = words.get(Tail.CURRENT_BLOCK);
        if (block >= blocks) {
            throw new DamagedLogException(owner + " names a block that its tail does not have");
        }
        return (int) block;
    }

    long start(int block) {
        return words.get(word(block, START)) & ~INSIDE_ENTRY;
    }

    boolean beginsInsideEntry(int block) {
        return (words.get(word(block, START)) & INSIDE_ENTRY) != 0;
    }

    int blocks() {
        return blocks;
    }

    /** How many full blocks may wait to be archived. The first never does, so those that wait follow each other in the ring. */
    int mostWaiting() {
        return blocks > FEW_BLOCKS ? blocks - 2 : 0;
    }

    int after(int block) {
        return block + 1 < blocks ? block + 1 : Math.min(1, blocks - 1);
    }

    /** Not for the first block, or the one that has followed it. */
    int before(int block) {
        return block > 1 ? block - 1 : blocks - 1;
    }

    /** The blocks after this one hold only an entry that was never committed. */
    void goBackTo(int block) {
        words.set(Tail.CURRENT_BLOCK, block);
    }

    /** The block of a position that the running writer has written; -1 if that has been reused, or is the first and is full. */
    int findWritten(long position) {
        int block = find(position);
        // The ring's last block begins at 0 until it is used.
        return block < 0 || (start(block) == 0 && block != current()) ? -1 : block;
    }

    /** The block of a position that has not been archived; -1 if there is none. */
    int find(long position) {
        int block = current();
        for (int left = mostWaiting(); start(block) > position; left--) {
            if (left == 0) {
                return -1;
            }
            block = before(block);
        }
        return block;
    }

    /** Checks the parity of the words that a writer needs. */
    void verifyWords() {
        current();
        for (int offset = word(0, START); offset < word(blocks, START); offset += Long.BYTES) {
            words.get(offset);
        }
    }

    /** Empties the next block, and makes it the current one. All that it held must have been archived. */
    @DontInline
    int advance(long position, boolean insideEntry) {
        int next = after(current());
        words.set(word(next, ARCHIVED), 0);
        words.set(word(next, START), position | (insideEntry ? INSIDE_ENTRY : 0));
        markArchived(next, position, 0);
        words.set(Tail.CURRENT_BLOCK, next);
        // A reader that has copied reused bytes must then see that the block's start has changed.
        VarHandle.storeStoreFence();
        return next;
    }

    /** Offers the block's bytes up to {@code end} to readers. */
    void markArchived(int block, long end, int sum) {
        words.set(word(block, CHECKSUM), Integer.toUnsignedLong(sum));
        words.set(word(block, ARCHIVED), end);
    }

    /** Withdraws the archived bytes from {@code position} on. */
    void forgetFrom(long position) {
        for (int block = 0; block < blocks; block++) {
            long start = start(block);
            long end = words.get(word(block, ARCHIVED));
            if (end > position && start <= position && isIntact(block, start, end)) {
                markArchived(block, position, (int) sumOf(block, start, position));
            } else if (end > position) {
                words.set(word(block, ARCHIVED), 0);
            }
        }
    }

    /** Whether the block is known to hold what the archive does, from its start exactly up to {@code end}. */
    boolean isIntactUpTo(int block, long end) {
        return words.get(word(block, ARCHIVED)) == end && isIntact(block, start(block), end);
    }

    /** Copies archived bytes to the start of {@code into}, and returns how many; 0 if no block has them any more. */
    int readArchived(long position, MutableDirectBuffer into, int maxLength) {
        for (int block = 0; block < blocks; block++) {
            long start = start(block);
            long end = words.get(word(block, ARCHIVED));
            if (start <= position && position < end && isIntact(block, start, end)) {
                int length = (int) Math.min(maxLength, end - position);
                tail.getBytes(offset(block) + (int) (position - start), into, 0, length);
                VarHandle.loadLoadFence();
                return start(block) == start ? length : 0;
            }
        }
        return 0;
    }

    /**
     * Copies bytes that have not been archived, as far as the end of their block, and returns how many; 0 if no block can
     * hold them. Either outcome counts only if the writer has archived nothing meanwhile.
     */
    int readUnarchived(long position, MutableDirectBuffer into, int maxLength) {
        int block = find(position);
        int length = 0;
        if (block >= 0) {
            long distance = position - start(block);
            long wanted = block == current() ? maxLength : Math.min(maxLength, start(after(block)) - position);
            length = distance >= 0 && wanted > 0 && distance + wanted <= blockBytes ? (int) wanted : 0;
            tail.getBytes(offset(block) + (length == 0 ? 0 : (int) distance), into, 0, length);
        }
        VarHandle.loadLoadFence();
        return length;
    }

    /** Whether a committed entry that a running process has written is still there, for {@link #copyBody}. */
    boolean holds(long position) {
        // A log that is read through its daemon has no blocks, even once its rank has moved to this host.
        int block = blocks == 0 ? -1 : findWritten(position);
        return block >= 0 && position - start(block) < blockBytes;
    }

    /** Copies as much of such an entry's body as fits, unchecked. Returns false if the writer has reused a block meanwhile. */
    boolean copyBody(long position, long bodyLength, Region into) {
        int first = findWritten(position);
        if (first < 0) {
            return false;
        }
        long firstStart = start(first);
        long start = firstStart;
        long wanted = Math.min(bodyLength, into.length());
        int block = first;
        for (long from = 0, record = position; from < wanted; from += format.pieceBytes()) {
            int length = format.recordBytes(bodyLength, from);
            if (record + length > start + blockBytes) {
                block = after(block);
                start = start(block);
            }
            if (record < start || record + length > start + blockBytes) {
                return false;
            }
            long piece = tail.addressOffset() + offset(block) + record - start + format.pieceOffset(from);
            into.write(from, tail.byteArray(), piece, format.pieceLength(wanted, from));
            record += length;
        }
        VarHandle.loadLoadFence();
        return start(first) == firstStart;
    }

    /** Checks the entries of a block from its start up to {@code end}, and returns the unsigned sum of their checksums. */
    @DontInline
    long sumOf(int block, long start, long end) {
        if (end < start || end - start > blockBytes) {
            return INVALID;
        }
        int sum = 0;
        long shift = offset(block) - start;
        for (long record = start; record < end; ) {
            long bodyLength = end - record < EntryFormat.HEAD
                    ? INVALID
                    : tail.getLong((int) (record + shift) + EntryFormat.BODY_LENGTH, LITTLE_ENDIAN);
            if (bodyLength < 0 || bodyLength > blockBytes || format.entryBytes(bodyLength) > end - record) {
                return INVALID;
            }
            long from = 0;
            do {
                int length = format.recordBytes(bodyLength, from);
                int checksum = format.checksum(tail, (int) (record + shift), length, record);
                if (checksum != tail.getInt((int) (record + shift) + EntryFormat.CHECKSUM, LITTLE_ENDIAN)) {
                    return INVALID;
                }
                sum += checksum;
                record += length;
                from += format.pieceLength(bodyLength, from);
            } while (from < bodyLength);
        }
        return Integer.toUnsignedLong(sum);
    }

    private boolean isIntact(int block, long start, long end) {
        long stored = words.get(word(block, CHECKSUM));
        if (start == checkedStart && end == checkedEnd && stored == checkedSum && block == checkedBlock) {
            return true;
        }
        if (sumOf(block, start, end) != stored) {
            return false;
        }
        checkedBlock = block;
        checkedStart = start;
        checkedEnd = end;
        checkedSum = stored;
        return true;
    }
}
