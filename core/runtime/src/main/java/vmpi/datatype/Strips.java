package vmpi.datatype;

import java.util.Arrays;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Layout;
import vmpi.memory.Region;

/**
 * Where the bytes of a datatype lie, in packing order. A strip is a number of equally long runs at a constant stride,
 * so a vector takes one strip however long it is. Consecutive items lie one extent apart.
 */
final class Strips implements Layout {
    /** A strip's fields in the table. {@code START} is the packed position of its first byte. */
    private static final int OFFSET = 0;

    private static final int LENGTH = 1;
    private static final int RUNS = 2;
    private static final int STRIDE = 3;
    private static final int START = 4;
    private static final int FIELDS = 5;

    private static final int MOST_RUNS = 1 << 20;

    private final long[] table;
    private final long size;
    private final long extent;

    Strips(long[] table, long extent) {
        this.table = table;
        this.extent = extent;
        int last = table.length - FIELDS;
        this.size = last < 0 ? 0 : table[last + START] + table[last + LENGTH] * table[last + RUNS];
    }

    /** Collects strips, and joins those that touch. */
    static final class Builder {
        private long[] table = new long[FIELDS];
        private int end;
        private long size;

        Builder add(long offset, long length, long runs, long stride) {
            if (runs > 1 && stride == length) {
                return add(offset, Math.multiplyExact(length, runs), 1, 0);
            }
            int last = end - FIELDS;
            if (runs == 1
                    && last >= 0
                    && table[last + RUNS] == 1
                    && table[last + OFFSET] + table[last + LENGTH] == offset) {
                table[last + LENGTH] += length;
            } else if (runs > 0) {
                append(offset, length, runs, stride);
            }
            size = Math.addExact(size, Math.multiplyExact(length, runs));
            return this;
        }

        /** Adds {@code times} copies of {@code item}, the first at {@code offset} and each {@code step} further on. */
        Builder repeat(Strips item, long offset, long times, long step) {
            long[] from = item.table;
            if (item.isOneRun()) {
                return add(offset + from[OFFSET], from[LENGTH], times, step);
            }
            for (long copy = 0; copy < times && from.length > 0; copy++) {
                for (int at = 0; at < from.length; at += FIELDS) {
                    add(
                            offset + copy * step + from[at + OFFSET],
                            from[at + LENGTH],
                            from[at + RUNS],
                            from[at + STRIDE]);
                }
            }
            return this;
        }

        Strips build(long extent) {
            return new Strips(Arrays.copyOf(table, end), extent);
        }

        private void append(long offset, long length, long runs, long stride) {
            if (end == table.length) {
                table = Arrays.copyOf(table, 2 * end);
            }
            table[end + OFFSET] = offset;
            table[end + LENGTH] = length;
            table[end + RUNS] = runs;
            table[end + STRIDE] = stride;
            table[end + START] = size;
            end += FIELDS;
        }
    }

    /** The strips as numbers, from which the constructor rebuilds them. The caller does not change them. */
    long[] table() {
        return table;
    }

    long size() {
        return size;
    }

    long extent() {
        return extent;
    }

    boolean isOneRun() {
        return table.length == FIELDS && table[RUNS] == 1;
    }

    /** The offset of an item's lowest byte. */
    long lowest() {
        long lowest = size == 0 ? 0 : Long.MAX_VALUE;
        for (int at = 0; at < table.length; at += FIELDS) {
            lowest = Math.min(lowest, table[at + OFFSET] + Math.min(0, reach(at)));
        }
        return lowest;
    }

    /** The offset just past an item's highest byte. */
    long highest() {
        long highest = size == 0 ? 0 : Long.MIN_VALUE;
        for (int at = 0; at < table.length; at += FIELDS) {
            highest = Math.max(highest, table[at + OFFSET] + Math.max(0, reach(at)) + table[at + LENGTH]);
        }
        return highest;
    }

    /** The offset of the byte with this packed position. */
    long offsetOf(long position) {
        int at = stripAt(position % size);
        long within = position % size - table[at + START];
        long length = table[at + LENGTH];
        return position / size * extent + table[at + OFFSET] + within / length * table[at + STRIDE] + within % length;
    }

    /** How many bytes of its run are left from this packed position on. */
    long runFrom(long position) {
        int at = stripAt(position % size);
        return table[at + LENGTH] - (position % size - table[at + START]) % table[at + LENGTH];
    }

    @Override
    public void gather(
            @Nullable Object base,
            long origin,
            long position,
            @Nullable Object target,
            long targetOffset,
            long length) {
        move(base, origin, position, target, targetOffset, length, true);
    }

    @Override
    public void scatter(
            @Nullable Object base,
            long origin,
            long position,
            @Nullable Object source,
            long sourceOffset,
            long length) {
        move(base, origin, position, source, sourceOffset, length, false);
    }

    private void move(
            @Nullable Object base,
            long origin,
            long position,
            @Nullable Object packed,
            long packedOffset,
            long length,
            boolean packing) {
        long item = origin + position / size * extent;
        int at = stripAt(position % size);
        long within = position % size - table[at + START];
        long run = within / table[at + LENGTH];
        long skip = within % table[at + LENGTH];
        for (long done = 0; done < length; skip = 0) {
            long address = item + table[at + OFFSET] + run * table[at + STRIDE] + skip;
            long runBytes = table[at + LENGTH];
            long count = Math.min(runBytes - skip, length - done);
            int runs = count < runBytes || table[at + RUNS] == 1
                    ? 1
                    : (int) Math.min(MOST_RUNS, Math.min(table[at + RUNS] - run, (length - done) / count));
            if (packing) {
                copyRuns(base, address, table[at + STRIDE], packed, packedOffset + done, count, count, runs);
            } else {
                copyRuns(packed, packedOffset + done, count, base, address, table[at + STRIDE], count, runs);
            }
            done += count * runs;
            run += runs;
            if (run == table[at + RUNS]) {
                run = 0;
                at += FIELDS;
                if (at == table.length) {
                    at = 0;
                    item += extent;
                }
            }
        }
    }

    /** A column of numbers is the usual case, and has loops of its own. */
    private static void copyRuns(
            @Nullable Object source,
            long from,
            long fromStep,
            @Nullable Object target,
            long to,
            long toStep,
            long bytes,
            int runs) {
        if (bytes == Long.BYTES) {
            for (int i = 0; i < runs; i++, from += fromStep, to += toStep) {
                UnsafeApi.putLongUnaligned(target, to, UnsafeApi.getLongUnaligned(source, from));
            }
        } else if (bytes == Integer.BYTES) {
            for (int i = 0; i < runs; i++, from += fromStep, to += toStep) {
                UnsafeApi.putIntUnaligned(target, to, UnsafeApi.getIntUnaligned(source, from));
            }
        } else {
            for (int i = 0; i < runs; i++, from += fromStep, to += toStep) {
                Region.copy(source, from, target, to, bytes);
            }
        }
    }

    private long reach(int at) {
        return Math.multiplyExact(table[at + RUNS] - 1, table[at + STRIDE]);
    }

    private int stripAt(long position) {
        int low = 0;
        int high = table.length / FIELDS - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (table[middle * FIELDS + START] <= position) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low * FIELDS;
    }
}
