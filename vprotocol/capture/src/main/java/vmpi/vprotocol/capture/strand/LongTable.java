package vmpi.vprotocol.capture.strand;

import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/**
 * A hash table with a few numbers for each key, for indexing the clock log. It may have millions of rows, in a heap with
 * no room for them, and direct buffers count against that size too. So a large table is in native memory.
 */
final class LongTable {
    /** What has not been put. It is no key either. */
    static final long NONE = -1;

    private static final int FEWEST_ROWS = 16;
    private static final int MOST_ROWS_ON_HEAP = 1 << 13;

    /** A row is its key and then its columns. */
    private final long rowBytes;

    private long @Nullable [] base;
    private long address;
    private long rows;
    private long used;

    LongTable(int columns) {
        rowBytes = (1L + columns) * Long.BYTES;
        allocate(FEWEST_ROWS);
    }

    long get(long key, int column) {
        return UnsafeApi.getLong(base, rowOf(key) + (1L + column) * Long.BYTES);
    }

    void put(long key, int column, long value) {
        if (used >= rows / 4 * 3) {
            grow();
        }
        long row = rowOf(key);
        used += UnsafeApi.getLong(base, row) == NONE ? 1 : 0;
        UnsafeApi.putLong(base, row, key);
        UnsafeApi.putLong(base, row + (1L + column) * Long.BYTES, value);
    }

    void clear() {
        long old = base == null ? address : 0;
        allocate(FEWEST_ROWS);
        used = 0;
        UnsafeApi.freeMemory(old);
    }

    /** The address of its row, or else of the empty one that it would get. */
    private long rowOf(long key) {
        for (long number = Strand.mix(key); ; number++) {
            long row = address + (number & (rows - 1)) * rowBytes;
            long found = UnsafeApi.getLong(base, row);
            if (found == key || found == NONE) {
                return row;
            }
        }
    }

    private void grow() {
        long[] oldBase = base;
        long start = address;
        long end = start + rows * rowBytes;
        allocate(2 * rows);
        for (long from = start; from < end; from += rowBytes) {
            long key = UnsafeApi.getLong(oldBase, from);
            if (key != NONE) {
                UnsafeApi.copyMemory(oldBase, from, base, rowOf(key), rowBytes);
            }
        }
        UnsafeApi.freeMemory(oldBase == null ? start : 0);
    }

    private void allocate(long count) {
        long bytes = count * rowBytes;
        boolean isSmall = count <= MOST_ROWS_ON_HEAP;
        address = isSmall ? UnsafeApi.arrayBaseOffset(long[].class) : UnsafeApi.allocateMemory(bytes);
        base = isSmall ? new long[(int) (bytes / Long.BYTES)] : null;
        rows = count;
        UnsafeApi.setMemory(base, address, bytes, (byte) NONE);
    }
}
