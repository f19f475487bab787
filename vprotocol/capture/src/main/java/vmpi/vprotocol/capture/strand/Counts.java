package vmpi.vprotocol.capture.strand;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;

/** A count for each of a few keys. Most strands have one key, and use the same one many times in a row. */
final class Counts {
    /** Each key, followed by its count. */
    private long[] pairs = new long[2];

    private int used;
    private int last;

    /** Raises the count of {@code key}, and returns it. */
    long next(long key) {
        int index = indexOf(key);
        return ++pairs[index + 1];
    }

    /** Removes a key, and returns its count. */
    long take(long key) {
        int index = indexOf(key);
        long count = pairs[index + 1];
        used -= 2;
        System.arraycopy(pairs, used, pairs, index, 2);
        pairs[used + 1] = 0;
        return count;
    }

    /** It adds one more key, unless that has a count of 0. */
    void write(DataOutput out, long key, long count) throws IOException {
        // The thread that owns it may be adding a key.
        long[] copy = Arrays.copyOf(pairs, used);
        out.writeInt(copy.length / 2 + (count == 0 ? 0 : 1));
        for (long word : copy) {
            out.writeLong(word);
        }
        if (count != 0) {
            out.writeLong(key);
            out.writeLong(count);
        }
    }

    static Counts read(DataInput in) throws IOException {
        Counts counts = new Counts();
        for (int left = in.readInt(); left > 0; left--) {
            int index = counts.indexOf(in.readLong());
            counts.pairs[index + 1] = in.readLong();
        }
        return counts;
    }

    private int indexOf(long key) {
        if (last < used && pairs[last] == key) {
            return last;
        }
        last = 0;
        while (last < used && pairs[last] != key) {
            last += 2;
        }
        if (last == used) {
            pairs = used == pairs.length ? Arrays.copyOf(pairs, 2 * used) : pairs;
            pairs[last] = key;
            used += 2;
        }
        return last;
    }
}
