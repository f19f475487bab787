package vmpi.output;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;

/**
 * What a run in format 1 had shown of one stream, and how far a process has repeated that. Each line counts as a piece,
 * and so does an unfinished one at the end. The file is only read. Little-endian.
 *
 * <pre>
 *  0-7   format version
 *  8-15  whole lines
 * 16-23  bytes of the line after them
 * 24-31  sum of the hashes of all whole lines
 * 32-39  the first line whose hash is known
 * 64-    a ring of 32-bit hashes of the latest lines
 * </pre>
 */
final class FormatOneLines {
    /**
     * How far a process has got: how many bytes of its current line it has printed, their hash, and the sum of its
     * lines' hashes.
     */
    record Progress(long column, int lineHash, long sum) {
        static final Progress START = new Progress(0, 0, 0);
    }

    private static final int LINES = 8;
    private static final int COLUMN = 16;
    private static final int SUM = 24;
    private static final int KNOWN_FROM = 32;
    private static final int HASHES = 64;
    private static final int RING = 4096;

    private final ByteBuffer file;

    FormatOneLines(CurrentOutputStore records, String name) {
        byte[] bytes = new byte[HASHES];
        if (records.read(name, 0, bytes) > 0) {
            bytes = new byte[HASHES + RING * Integer.BYTES];
            records.read(name, 0, bytes);
        }
        this.file = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
    }

    Position end() {
        return new Position(lines() + (file.getLong(COLUMN) > 0 ? 1 : 0), lines(), 0);
    }

    /** The position of a mark in format 1. */
    Position locate(long line, long column) {
        return line == lines() && column >= file.getLong(COLUMN) ? end() : new Position(line, line, 0);
    }

    Piece piece(long index) {
        return Piece.of(0, 0, 0, isUnfinished(index) ? 0 : Piece.ENDS_LINE);
    }

    /** As {@link PendingOutput#match}. Lines whose hashes are gone show a difference only in the sum, at the last line. */
    int match(long index, Progress progress, PendingOutput unread, int from, boolean strict) {
        if (isUnfinished(index)) {
            long rest = file.getLong(COLUMN) - progress.column();
            return strict
                    ? PendingOutput.DIFFERS
                    : unread.length() - from < rest ? PendingOutput.INCOMPLETE : (int) rest;
        }
        int length = unread.lineLength(from);
        if (length == PendingOutput.INCOMPLETE) {
            return length;
        }
        int hash = hash(progress, unread, from, length);
        boolean known = index < lines() && index >= Math.max(file.getLong(KNOWN_FROM), lines() - RING);
        boolean same = known ? hash == file.getInt(HASHES + (int) (index % RING) * Integer.BYTES) : !strict;
        return same && (index + 1 != lines() || progress.sum() + hash == file.getLong(SUM))
                ? length
                : PendingOutput.DIFFERS;
    }

    /** The progress once the first {@code length} unread bytes are behind. */
    static Progress after(Progress progress, PendingOutput unread, int length) {
        return new Progress(0, 0, progress.sum() + hash(progress, unread, 0, length));
    }

    private static int hash(Progress progress, PendingOutput unread, int from, int length) {
        int hash = progress.lineHash();
        for (int i = from; i < from + length; i++) {
            hash = hash * 31 + unread.bytes()[unread.offset() + i];
        }
        return hash;
    }

    private boolean isUnfinished(long index) {
        return index == lines() && file.getLong(COLUMN) > 0;
    }

    private long lines() {
        return file.getLong(LINES);
    }
}
