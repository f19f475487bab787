package vmpi.vprotocol.capture.hooks;

import org.agrona.UnsafeApi;
import vmpi.jit.DontInline;
import vmpi.memory.JdkAccess;

/**
 * Reads and sets the identity hash in an object's header, where HotSpot keeps it. The layout differs between JDKs, so it
 * is found by trying. While an object is locked, the JVM may keep its header on the owner's stack or in its monitor. Only the owner
 * can follow it there, since neither can go away while it holds the lock.
 */
public final class Headers {
    /** What {@link #peek} gives for a header that is out of reach. */
    public static final int ELSEWHERE = -1;

    public static final int NO_HASH = 0;
    static final int HASH_MASK = Integer.MAX_VALUE;

    private static final long STATE_MASK = 0b111;
    private static final long UNLOCKED = 0b001;
    private static final long LOCKED = 0b000;
    private static final long HAS_MONITOR = 0b010;
    private static final long BEING_MOVED = 0;
    private static final int UNKNOWN = -1;

    private static final int SHIFT = findShift();

    /** Newer JDKs lock an object without moving its header, for as long as no thread waits for it. */
    private static final boolean STAYS_WHEN_LOCKED = SHIFT != UNKNOWN && staysWhenLocked();

    /** With compact headers it stays even then, and the JVM finds the monitor in a table. */
    private static final boolean STAYS_WITH_MONITOR = STAYS_WHEN_LOCKED && staysWithMonitor();

    private Headers() {}

    public static boolean areUnderstood() {
        return SHIFT != UNKNOWN;
    }

    private static long of(Object object) {
        return UnsafeApi.getLong(object, 0L);
    }

    private static int hashIn(long header) {
        long state = header & STATE_MASK;
        boolean here = state == UNLOCKED
                || (STAYS_WHEN_LOCKED && state == LOCKED)
                || (STAYS_WITH_MONITOR && state == HAS_MONITOR);
        return here && areUnderstood() ? (int) (header >>> SHIFT) & HASH_MASK : ELSEWHERE;
    }

    /** Gives an object this hash unless it has one, as the JVM would. Returns the one that it then has. */
    public static int offer(Object object, int hash) {
        for (long header = of(object); hashIn(header) == NO_HASH; header = UnsafeApi.getLongVolatile(object, 0L)) {
            if (UnsafeApi.compareAndSetLong(object, 0L, header, header | (long) hash << SHIFT)) {
                return hash;
            }
        }
        // Another thread may be moving it from the stack to a monitor, and miss the first try.
        while (peekDisplaced(object) == NO_HASH) {
            replaceIfDisplaced(object, NO_HASH, hash);
        }
        return System.identityHashCode(object);
    }

    /** The object's hash, {@link #NO_HASH} or {@link #ELSEWHERE}. Asking gives it none. */
    public static int peek(Object object) {
        int hash = hashIn(of(object));
        return hash == ELSEWHERE ? peekDisplaced(object) : hash;
    }

    /** The same, but it follows no header that has been moved. */
    static int peekInPlace(Object object) {
        return hashIn(of(object));
    }

    /** Changes an object's hash, if it has the expected one, and the JVM does not find its monitor by that. */
    public static void replace(Object object, int expected, int hash) {
        for (long header = of(object); hashIn(header) == expected; header = UnsafeApi.getLongVolatile(object, 0L)) {
            if ((header & STATE_MASK) == HAS_MONITOR
                    || UnsafeApi.compareAndSetLong(object, 0L, header, header ^ (long) (expected ^ hash) << SHIFT)) {
                return;
            }
        }
        replaceIfDisplaced(object, expected, hash);
    }

    /** Inlined, it could lose its address: the frame that holds the lock might be deoptimised, and so be laid out anew. */
    @DontInline
    private static int peekDisplaced(Object object) {
        long address = displacedAt(object);
        return address == 0 ? ELSEWHERE : hashIn(UnsafeApi.getLongVolatile(null, address));
    }

    @DontInline
    private static void replaceIfDisplaced(Object object, int expected, int hash) {
        for (long address; (address = displacedAt(object)) != 0; ) {
            long header = UnsafeApi.getLongVolatile(null, address);
            if (hashIn(header) != expected
                    || UnsafeApi.compareAndSetLong(null, address, header, header ^ (long) (expected ^ hash) << SHIFT)) {
                return;
            }
        }
    }

    /** The address of a header that has been moved, if this thread holds the lock; otherwise 0. */
    private static long displacedAt(Object object) {
        if (!areUnderstood() || !Thread.holdsLock(object)) {
            return 0;
        }
        long header;
        do {
            header = UnsafeApi.getLongVolatile(object, 0L);
        } while (header == BEING_MOVED && !STAYS_WHEN_LOCKED);
        long state = header & STATE_MASK;
        boolean points = (state == HAS_MONITOR && !STAYS_WITH_MONITOR) || (state == LOCKED && !STAYS_WHEN_LOCKED);
        return points ? header - state : 0;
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

    @SuppressWarnings("WaitNotInLoop") // Waiting is what gives it a monitor.
    private static boolean staysWithMonitor() {
        Object object = new Object();
        int hash = System.identityHashCode(object);
        synchronized (object) {
            try {
                object.wait(1);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            return (of(object) >>> SHIFT & HASH_MASK) == hash;
        }
    }

    private static boolean staysWhenLocked() {
        Object object = new Object();
        int hash = System.identityHashCode(object);
        synchronized (object) {
            return (of(object) & STATE_MASK) == LOCKED && (of(object) >>> SHIFT & HASH_MASK) == hash;
        }
    }
}
