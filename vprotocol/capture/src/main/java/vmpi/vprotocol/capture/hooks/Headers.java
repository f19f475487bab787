package vmpi.vprotocol.capture.hooks;

import org.agrona.UnsafeApi;
import vmpi.memory.JdkAccess;

/**
 * Reads and sets the identity hash in an object's header, where HotSpot keeps it. The layout differs between JDKs, so it
 * is found by trying. While an object is locked its header may be elsewhere, and is then left alone.
 */
public final class Headers {
    /** What {@link #hashIn} gives for a header that is elsewhere. */
    public static final int ELSEWHERE = -1;

    public static final int NO_HASH = 0;
    static final int HASH_MASK = Integer.MAX_VALUE;

    private static final long STATE_MASK = 0b111;
    private static final long UNLOCKED = 0b001;
    private static final long LOCKED = 0b000;
    private static final int UNKNOWN = -1;

    private static final int SHIFT = findShift();

    /** Newer JDKs lock an object without moving its header, for as long as no thread waits for it. */
    private static final boolean STAYS_WHEN_LOCKED = SHIFT != UNKNOWN && staysWhenLocked();

    private Headers() {}

    public static boolean areUnderstood() {
        return SHIFT != UNKNOWN;
    }

    static long of(Object object) {
        return UnsafeApi.getLong(object, 0L);
    }

    static int hashIn(long header) {
        long state = header & STATE_MASK;
        boolean here = state == UNLOCKED || (STAYS_WHEN_LOCKED && state == LOCKED);
        return here && areUnderstood() ? (int) (header >>> SHIFT) & HASH_MASK : ELSEWHERE;
    }

    /** Gives an object this hash unless it has one, as the JVM would. Returns the one that it then has. */
    public static int offer(Object object, int hash) {
        for (long header = of(object); hashIn(header) == NO_HASH; header = UnsafeApi.getLongVolatile(object, 0L)) {
            if (UnsafeApi.compareAndSetLong(object, 0L, header, header | (long) hash << SHIFT)) {
                return hash;
            }
        }
        return System.identityHashCode(object);
    }

    /** The object's hash, {@link #NO_HASH} or {@link #ELSEWHERE}. Asking gives it none. */
    public static int peek(Object object) {
        return hashIn(of(object));
    }

    /** Changes an object's hash, if it has the expected one. */
    public static void replace(Object object, int expected, int hash) {
        for (long header = of(object); hashIn(header) == expected; header = UnsafeApi.getLongVolatile(object, 0L)) {
            if (UnsafeApi.compareAndSetLong(object, 0L, header, header ^ (long) (expected ^ hash) << SHIFT)) {
                return;
            }
        }
    }

    private static int findShift() {
        JdkAccess.open();
        Object one = new Object();
        Object other = new Object();
        int oneHash = System.identityHashCode(one);
        int otherHash = System.identityHashCode(other);
        for (int shift = 0; shift <= Integer.SIZE; shift++) {
            if ((of(one) >>> shift & HASH_MASK) == oneHash && (of(other) >>> shift & HASH_MASK) == otherHash) {
                return shift;
            }
        }
        return UNKNOWN;
    }

    private static boolean staysWhenLocked() {
        Object object = new Object();
        int hash = System.identityHashCode(object);
        synchronized (object) {
            return (of(object) & STATE_MASK) == LOCKED && (of(object) >>> SHIFT & HASH_MASK) == hash;
        }
    }
}
