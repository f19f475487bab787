package vmpi.output;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * One stream's {@link Piece}s by their numbers, in files of {@link #SEGMENT} each: the two words of each piece,
 * little-endian. One block of them is in memory. {@link ShownLines} has the format's version.
 */
final class PieceList {
    private static final int SEGMENT = 1 << 18;
    private static final int BLOCK = 2048;
    private static final long NONE = -1;

    private final CurrentOutputStore records;
    private final String stem;
    private byte[] bytes = {};
    private ByteBuffer block = ByteBuffer.wrap(bytes);
    private long blockStart = NONE;
    private int changedFrom = Integer.MAX_VALUE;
    private int changedTo;

    PieceList(CurrentOutputStore records, String stem) {
        this.records = records;
        this.stem = stem;
    }

    Piece get(long index) {
        int at = locate(index);
        return new Piece(block.getLong(at), block.getLong(at + Long.BYTES));
    }

    void set(long index, Piece piece) {
        int at = locate(index);
        block.putLong(at, piece.fingerprint()).putLong(at + Long.BYTES, piece.where());
        changedFrom = Math.min(changedFrom, at);
        changedTo = Math.max(changedTo, at + Piece.BYTES);
    }

    void flush() {
        if (changedTo > 0) {
            byte[] changed = Arrays.copyOfRange(bytes, changedFrom, changedTo);
            long position = blockStart % SEGMENT * Piece.BYTES + changedFrom;
            records.write(file(blockStart / SEGMENT), position, changed, changed.length);
            changedFrom = Integer.MAX_VALUE;
            changedTo = 0;
        }
    }

    void force(long from, long to) {
        for (long segment = from / SEGMENT; segment <= to / SEGMENT; segment++) {
            records.force(file(segment));
        }
    }

    /** Deletes the files that hold only pieces in this range, but for the last. Returns where to go on next time. */
    long trim(long from, long to) {
        long next = from;
        for (long segment = (from + SEGMENT - 1) / SEGMENT; segment + 1 < to / SEGMENT; segment++) {
            records.delete(file(segment));
            next = (segment + 1) * SEGMENT;
        }
        return next;
    }

    private int locate(long index) {
        long start = index - index % BLOCK;
        if (start != blockStart) {
            flush();
            if (blockStart == NONE) {
                bytes = new byte[BLOCK * Piece.BYTES];
                block = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
            }
            blockStart = start;
            records.read(file(start / SEGMENT), start % SEGMENT * Piece.BYTES, bytes);
        }
        return (int) (index - start) * Piece.BYTES;
    }

    private String file(long segment) {
        return CurrentOutputStore.name(stem + "-" + segment);
    }
}
