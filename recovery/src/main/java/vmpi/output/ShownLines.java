package vmpi.output;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * How much of one stream the user has seen, with a hash of each of its latest lines. In a protected job it is mapped
 * from the job's folder, for a resumed job. Little-endian.
 *
 * <pre>
 *  0-7   format version
 *  8-15  whole lines
 * 16-23  bytes of the line after them
 * 24-31  sum of the hashes of all whole lines
 * 32-39  the first line whose hash is known
 * 64-    a ring of 32-bit hashes
 * </pre>
 */
public final class ShownLines {
    private static final int FORMAT = 1;
    private static final int VERSION = 0;
    private static final int LINES = 8;
    private static final int COLUMN = 16;
    private static final int SUM = 24;
    private static final int KNOWN_FROM = 32;
    private static final int HASHES = 64;
    private static final int RING = 4096;

    public static final int BYTES = HASHES + RING * Integer.BYTES;

    private MutableDirectBuffer buffer = new UnsafeBuffer(new byte[BYTES]);

    /** Moves into {@code storage}, unless that holds an earlier run's state, which is then taken over. */
    public void keepIn(MutableDirectBuffer storage) {
        if (storage.getLong(VERSION, LITTLE_ENDIAN) != FORMAT) {
            storage.putBytes(0, buffer, 0, BYTES);
        }
        buffer = storage;
        set(VERSION, FORMAT);
    }

    long lines() {
        return get(LINES);
    }

    long column() {
        return get(COLUMN);
    }

    long sum() {
        return get(SUM);
    }

    boolean knows(long line) {
        return line < lines() && line >= Math.max(get(KNOWN_FROM), lines() - RING);
    }

    int hash(long line) {
        return buffer.getInt(offset(line), LITTLE_ENDIAN);
    }

    void addLine(int hash) {
        buffer.putInt(offset(lines()), hash, LITTLE_ENDIAN);
        set(LINES, lines() + 1);
        set(COLUMN, 0);
        set(SUM, sum() + hash);
    }

    void setColumn(long column) {
        set(COLUMN, column);
    }

    /** Forgets the known lines from {@code line} on. */
    void truncate(long line) {
        set(KNOWN_FROM, Math.max(get(KNOWN_FROM), lines() - RING));
        while (lines() > line) {
            set(LINES, lines() - 1);
            set(SUM, sum() - hash(lines()));
        }
        set(COLUMN, 0);
    }

    void reset(long lines, long column, long sum) {
        set(KNOWN_FROM, lines);
        set(LINES, lines);
        set(COLUMN, column);
        set(SUM, sum);
    }

    private long get(int offset) {
        return buffer.getLong(offset, LITTLE_ENDIAN);
    }

    private void set(int offset, long value) {
        buffer.putLong(offset, value, LITTLE_ENDIAN);
    }

    private static int offset(long line) {
        return HASHES + Math.floorMod(line, RING) * Integer.BYTES;
    }
}
