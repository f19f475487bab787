package vmpi.vprotocol.store;

import org.agrona.UnsafeApi;
import org.agrona.concurrent.AtomicBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Counts in mapped memory. Each is one atomic store of the value's low 48 bits under 16 bits of parity, so that neither a
 * kill nor a flipped bit can leave a wrong one. Its next five bits are added to the parity, three times each. Zero is stored as zero.
 */
public class Words {
    /** Every count, and so every position in a journal, is below this. */
    public static final long LIMIT = 1L << 53;

    private static final int LOW_BITS = 48;
    private static final long LOW_MASK = (1L << LOW_BITS) - 1;
    private static final long HIGH_MASK = 0b11111;
    private static final long THREE_TIMES = 0b00001_00001_00001;

    private final AtomicBuffer buffer;
    private final String owner;

    /**
     * Where the words are stored without asking the buffer, which would take each message several loads; 0 if it is on the heap, or of
     * a class that watches its stores.
     */
    private final long address;

    private final int lastOffset;

    /** Views a mapped item, which is called {@code owner} in errors. */
    public Words(AtomicBuffer buffer, String owner) {
        this.buffer = buffer;
        this.owner = owner;
        this.address =
                buffer.getClass() == UnsafeBuffer.class && buffer.byteArray() == null ? buffer.addressOffset() : 0;
        this.lastOffset = buffer.capacity() - Long.BYTES;
    }

    /** The whole item, which may have more than words. */
    public AtomicBuffer buffer() {
        return buffer;
    }

    /** Reads a word, and with it everything that was stored before it. */
    public long get(int offset) {
        if (offset + Long.BYTES > buffer.capacity()) {
            throw new DamagedLogException(owner + " is cut short, at " + buffer.capacity() + " bytes");
        }
        long word = buffer.getLongVolatile(offset);
        long value = decode(word);
        if (encode(value) != word) {
            throw new DamagedLogException(owner + " has an altered count at byte " + offset);
        }
        return value;
    }

    /** Stores a word, after everything that was stored before it. */
    public void set(int offset, long value) {
        if (isDirect(offset)) {
            UnsafeApi.putLongRelease(null, address + offset, encode(value));
        } else {
            buffer.putLongRelease(offset, encode(value));
        }
    }

    /** Stores a word unless that would lower it. */
    public void raise(int offset, long value) {
        long word = isDirect(offset) ? UnsafeApi.getLong(address + offset) : buffer.getLong(offset);
        if (value > decode(word)) {
            set(offset, value);
        }
    }

    /** Checks the version word of an item; returns false if it is still 0, because its maker has not finished. */
    public boolean hasVersion(int offset, int version) {
        long found = get(offset);
        if (found != 0 && found != version) {
            throw new DamagedLogException(
                    owner + " has format " + found + ", and this vmpi reads format " + version + "; use a newer vmpi");
        }
        return found != 0;
    }

    private boolean isDirect(int offset) {
        return address != 0 && offset >= 0 && offset <= lastOffset;
    }

    private static long encode(long value) {
        return (parity(value) ^ (value >>> LOW_BITS & HIGH_MASK) * THREE_TIMES) << LOW_BITS | (value & LOW_MASK);
    }

    private static long decode(long word) {
        return ((parity(word) ^ word >>> LOW_BITS) & HIGH_MASK) << LOW_BITS | (word & LOW_MASK);
    }

    /** Only its low 16 bits count. */
    private static long parity(long value) {
        return value ^ value >>> 16 ^ value >>> 32;
    }
}
