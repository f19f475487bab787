package vmpi.vprotocol.image.heap;

import java.util.Arrays;
import java.util.BitSet;
import vmpi.vprotocol.capture.hooks.Headers;
import vmpi.vprotocol.capture.hooks.Identities;
import vmpi.vprotocol.image.jvm.Obstacle;

/**
 * Numbers objects by identity, from 1. It must give none an identity hash, since the program would later get that one in
 * place of the next in its own sequence. So an object without a hash holds its number there, until {@link #close}. That
 * also spares most objects a place in a hash table. No other thread may hash them meanwhile.
 */
final class ObjectTable implements AutoCloseable {
    static final int ABSENT = 0;

    private static final int CHUNK_BITS = 14;
    private static final int CHUNK = 1 << CHUNK_BITS;
    private static final int MOST_OBJECTS = 1 << 30;

    private Object[][] objects = new Object[1][];
    private int[][] parents = new int[1][];
    private final BitSet marked = new BitSet();
    private int count;

    /** For the objects that have a hash: that in the high half, and the number in the low. With linear probing. */
    private long[] hashed = new long[1024];

    private int hashedCount;

    /** Its real identity hash, its number if it is marked, or {@link Headers#NO_HASH}. */
    static int hashBitsOf(Object object) {
        int bits = Headers.peek(object);
        // The JVM hashes classes at any time, and the header of an object that another thread has locked is out of
        // reach.
        if (bits == Headers.NO_HASH && object instanceof Class) {
            Identities.fix(object);
            return System.identityHashCode(object);
        }
        return bits == Headers.ELSEWHERE ? System.identityHashCode(object) : bits;
    }

    int count() {
        return count;
    }

    Object get(int number) {
        return objects[number >>> CHUNK_BITS][number & (CHUNK - 1)];
    }

    /** The number that was given with it: of the object that first led to it, or anything below 1 for a root. */
    int parentOf(int number) {
        return parents[number >>> CHUNK_BITS][number & (CHUNK - 1)];
    }

    /** The identity hash that the object had before it was added. */
    int hashOf(int number) {
        return marked.get(number) ? Headers.NO_HASH : hashBitsOf(get(number));
    }

    @SuppressWarnings("ReferenceEquality")
    int find(Object object, int bits) {
        if (bits == Headers.NO_HASH) {
            return ABSENT;
        } else if (bits <= count && get(bits) == object) {
            return bits;
        }
        int mask = hashed.length - 1;
        for (int at = bits & mask; hashed[at] != 0; at = (at + 1) & mask) {
            if ((int) (hashed[at] >>> Integer.SIZE) == bits && get((int) hashed[at]) == object) {
                return (int) hashed[at];
            }
        }
        return ABSENT;
    }

    /** Returns the number of an object that is not in the table yet. */
    int add(Object object, int bits, int parent) {
        int number = count + 1;
        int chunk = number >>> CHUNK_BITS;
        if (chunk == objects.length || objects[chunk] == null) {
            addChunk(chunk);
        }
        objects[chunk][number & (CHUNK - 1)] = object;
        parents[chunk][number & (CHUNK - 1)] = parent;
        count = number;
        if (bits == Headers.NO_HASH) {
            marked.set(number);
            Headers.offer(object, number);
        } else {
            addHashed((long) bits << Integer.SIZE | number);
        }
        return number;
    }

    /** Takes the numbers out of the headers. */
    @Override
    public void close() {
        for (int number = marked.nextSetBit(0); number >= 0; number = marked.nextSetBit(number + 1)) {
            Headers.replace(get(number), number, Headers.NO_HASH);
        }
        marked.clear();
    }

    private void addChunk(int chunk) {
        Obstacle.require(count < MOST_OBJECTS, "it has more than 2^30 objects");
        if (chunk == objects.length) {
            objects = Arrays.copyOf(objects, 2 * chunk);
            parents = Arrays.copyOf(parents, 2 * chunk);
        }
        parents[chunk] = new int[CHUNK];
        objects[chunk] = new Object[CHUNK];
    }

    private void addHashed(long entry) {
        if (++hashedCount > hashed.length / 2) {
            long[] old = hashed;
            hashed = new long[2 * old.length];
            Arrays.stream(old).filter(other -> other != 0).forEach(this::place);
        }
        place(entry);
    }

    private void place(long entry) {
        int mask = hashed.length - 1;
        int at = (int) (entry >>> Integer.SIZE) & mask;
        while (hashed[at] != 0) {
            at = (at + 1) & mask;
        }
        hashed[at] = entry;
    }
}
