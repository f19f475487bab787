package vmpi.vprotocol.capture.strand;

import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/**
 * A hash table with three numbers for each series in the clock log. A program may have had millions of series, in a heap
 * with no room for them, and direct buffers count against that size too. So a large table is in native memory.
 */
final class SeriesIndex {
    static final long NONE = -1;

    /** The columns. The first is never {@link #NONE} in a row that is in use. */
    static final int REACHED = 0;

    static final int FIRST_CHANGE = 1;
    static final int LAST_CHANGE = 2;

    private static final int SERIES = 3;
    private static final int COLUMNS = 4;
    private static final int FEWEST_ROWS = 16;
    private static final int MOST_ROWS_ON_HEAP = 1 << 13;

    private long @Nullable [] base;
    private long address;
    private long rows;
    private long used;

    SeriesIndex() {
        allocate(FEWEST_ROWS);
    }

    long get(long series, int column) {
        return UnsafeApi.getLong(base, cell(rowOf(series), column));
    }

    /** Adds the series, if it is new. */
    void raiseReached(long series, long count) {
        if (used >= rows / 4 * 3) {
            grow();
        }
        long row = rowOf(series);
        long before = UnsafeApi.getLong(base, cell(row, REACHED));
        used += before == NONE ? 1 : 0;
        UnsafeApi.putLong(base, cell(row, SERIES), series);
        UnsafeApi.putLong(base, cell(row, REACHED), Math.max(Math.max(0, count), before));
    }

    /** The series has been added. */
    void set(long series, int column, long value) {
        UnsafeApi.putLong(base, cell(rowOf(series), column), value);
    }

    /** Forgets all series. */
    void clear() {
        long old = base == null ? address : 0;
        allocate(FEWEST_ROWS);
        used = 0;
        UnsafeApi.freeMemory(old);
    }

    /** Its row, or else the empty one that it would get. Ids are well mixed. */
    private long rowOf(long series) {
        long row = series & (rows - 1);
        while (UnsafeApi.getLong(base, cell(row, REACHED)) != NONE
                && UnsafeApi.getLong(base, cell(row, SERIES)) != series) {
            row = (row + 1) & (rows - 1);
        }
        return row;
    }

    private long cell(long row, int column) {
        return address + (row * COLUMNS + column) * Long.BYTES;
    }

    private void grow() {
        long[] oldBase = base;
        long start = address;
        long end = cell(rows, 0);
        allocate(2 * rows);
        for (long from = start; from < end; from += COLUMNS * Long.BYTES) {
            if (UnsafeApi.getLong(oldBase, from) != NONE) {
                long row = rowOf(UnsafeApi.getLong(oldBase, from + SERIES * Long.BYTES));
                UnsafeApi.copyMemory(oldBase, from, base, cell(row, 0), COLUMNS * Long.BYTES);
            }
        }
        UnsafeApi.freeMemory(oldBase == null ? start : 0);
    }

    private void allocate(long count) {
        long bytes = count * COLUMNS * Long.BYTES;
        boolean isSmall = count <= MOST_ROWS_ON_HEAP;
        address = isSmall ? UnsafeApi.arrayBaseOffset(long[].class) : UnsafeApi.allocateMemory(bytes);
        base = isSmall ? new long[(int) count * COLUMNS] : null;
        rows = count;
        UnsafeApi.setMemory(base, address, bytes, (byte) NONE);
    }
}
