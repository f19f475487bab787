package vmpi.vprotocol.undo;

import org.agrona.concurrent.AtomicBuffer;

/**
 * A summary of what one rank has done to one path in one interval. It is enough to tell the job's changes from someone
 * else's, and to tell whether two ranks' changes can be undone separately.
 */
final class PathTally {
    static final int WORDS = 9;
    static final long UNKNOWN = -1;

    /** Bytes have been written at an offset, so that this rank's growth cannot be added to another's. */
    static final long AT_OFFSETS = 1;
    /** A change has been announced and has not been reported as finished. */
    static final long UNDER_WAY = 2;
    /** The file can change with no announcement. */
    static final long MAPPED = 4;
    /** The rank has removed it last, and nobody else had written to it. */
    static final long REMOVED = 8;

    /** When it was last emptied, resized, removed or replaced; 0 if never. */
    long resetNs;
    /** Its size at the first write since then, and the time of that. */
    long base = UNKNOWN;

    long baseNs;
    /** The most that the rank has added to that size. */
    long grown;
    /** The least size that it has had since the rank's last write. */
    long least;

    long flags;
    long lastNs;
    /** All its writes lie between these offsets. */
    long from = Long.MAX_VALUE;

    long to;

    boolean has(long anyOfTheseFlags) {
        return (flags & anyOfTheseFlags) != 0;
    }

    void reset(long nowNs) {
        resetNs = nowNs;
        lastNs = nowNs;
        base = UNKNOWN;
        grown = 0;
        least = 0;
        flags &= MAPPED;
    }

    void countFrom(long size, long nowNs) {
        base = size;
        baseNs = nowNs;
    }

    void onWrite(long offset, long length, boolean appended) {
        grown = appended ? grown + length : Math.max(grown, offset + length - base);
        flags = (flags & (AT_OFFSETS | MAPPED)) | UNDER_WAY | (appended ? 0 : AT_OFFSETS);
        from = Math.min(from, offset);
        to = Math.max(to, offset + length);
    }

    /** Adds what the same rank has done in a later interval. */
    PathTally then(PathTally later) {
        boolean startsAnew = later.resetNs != 0 || base == UNKNOWN;
        if (startsAnew) {
            resetNs = Math.max(resetNs, later.resetNs);
            countFrom(later.base, later.baseNs);
            grown = later.grown;
        } else {
            grown = later.has(AT_OFFSETS) ? Math.max(grown, later.base + later.grown - base) : grown + later.grown;
        }
        least = startsAnew ? later.least : Math.max(least, later.least);
        flags = later.flags | (flags & (startsAnew ? MAPPED : MAPPED | AT_OFFSETS));
        lastNs = Math.max(lastNs, later.lastNs);
        from = Math.min(from, later.from);
        to = Math.max(to, later.to);
        return this;
    }

    /** Stores the words in such an order that a kill between two never leaves a size that is too small. */
    void store(AtomicBuffer buffer, int offset) {
        buffer.putLongRelease(offset, resetNs);
        if (base == UNKNOWN || baseNs != buffer.getLongVolatile(offset + 48)) {
            buffer.putLongRelease(offset + 56, UNKNOWN);
        }
        buffer.putLongRelease(offset + 8, lastNs);
        buffer.putLongRelease(offset + 16, flags);
        buffer.putLongRelease(offset + 24, grown);
        buffer.putLongRelease(offset + 32, from);
        buffer.putLongRelease(offset + 40, to);
        buffer.putLongRelease(offset + 48, baseNs);
        buffer.putLongRelease(offset + 64, least);
        buffer.putLongRelease(offset + 56, base);
    }

    void load(AtomicBuffer buffer, int offset) {
        resetNs = buffer.getLongVolatile(offset);
        lastNs = buffer.getLongVolatile(offset + 8);
        flags = buffer.getLongVolatile(offset + 16);
        grown = buffer.getLongVolatile(offset + 24);
        from = buffer.getLongVolatile(offset + 32);
        to = buffer.getLongVolatile(offset + 40);
        baseNs = buffer.getLongVolatile(offset + 48);
        base = buffer.getLongVolatile(offset + 56);
        least = buffer.getLongVolatile(offset + 64);
    }
}
