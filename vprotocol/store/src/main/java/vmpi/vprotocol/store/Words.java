package vmpi.vprotocol.store;

import org.agrona.concurrent.AtomicBuffer;

/**
 * Counts in mapped memory. Each is one atomic store of 48 bits of value under 16 bits of parity, so that neither a
 * kill nor a flipped bit can leave a wrong one. Zero is stored as zero.
 */
public class Words {
    private static final int VALUE_BITS = 48;
    private static final long VALUE_MASK = (1L << VALUE_BITS) - 1;

    private final AtomicBuffer buffer;
    private final String owner;

    /** Views a mapped item, which is called {@code owner} in errors. */
    public Words(AtomicBuffer buffer, String owner) {
        this.buffer = buffer;
        this.owner = owner;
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
        if (encode(word & VALUE_MASK) != word) {
            throw new DamagedLogException(owner + " has an altered count at byte " + offset);
        }
        return word & VALUE_MASK;
    }

    /** Stores a word, after everything that was stored before it. */
    public void set(int offset, long value) {
        buffer.putLongRelease(offset, encode(value));
    }

    /** Stores a word unless that would lower it. */
    public void raise(int offset, long value) {
        if (value > (buffer.getLong(offset) & VALUE_MASK)) {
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

    private static long encode(long value) {
        return (value ^ value >>> 16 ^ value >>> 32) << VALUE_BITS | value;
    }
}
