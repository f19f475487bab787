package vmpi.pml;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A reentrant lock that costs the thread which created it no atomic instruction, until a second thread wants it. An
 * atomic instruction waits for the last message's stores to reach the other core, which would limit the rate of small
 * messages.
 *
 * <p>The maker announces itself in {@link #depth} and then reads {@link #shared}; a second thread does the opposite.
 * Each needs a fence in between, and the second thread supplies both: asking for the maker's stack brings that to a
 * safepoint. From then on all use the ordinary lock.
 */
@SuppressWarnings("ReferenceEquality")
final class BiasedLock {
    private static final VarHandle DEPTH;
    private static final long RETRY_NS = 50_000;

    static {
        try {
            DEPTH = MethodHandles.lookup().findVarHandle(BiasedLock.class, "depth", int.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    private final ReentrantLock lock = new ReentrantLock();
    private final Thread maker = Thread.currentThread();
    /** How often the maker holds this without the ordinary lock. Nobody else writes it. */
    private int depth;

    private volatile boolean shared;

    /** Returns whether it had to wait for another thread. */
    boolean lock() {
        if (Thread.currentThread() == maker) {
            int held = depth;
            DEPTH.setOpaque(this, held + 1);
            if (!shared || held > 0) {
                return false;
            }
            DEPTH.setRelease(this, 0);
        }
        return lockShared();
    }

    void unlock() {
        if (isHeldByBias()) {
            DEPTH.setRelease(this, depth - 1);
        } else {
            lock.unlock();
        }
    }

    /** How often the calling thread holds it. */
    int holdCount() {
        return isHeldByBias() ? depth : lock.getHoldCount();
    }

    /** For its holder: whether another thread is waiting. */
    boolean isWanted() {
        return shared && (isHeldByBias() || lock.hasQueuedThreads());
    }

    boolean seemsHeld() {
        return (int) DEPTH.getOpaque(this) > 0 || lock.isLocked();
    }

    private boolean isHeldByBias() {
        return Thread.currentThread() == maker && depth > 0;
    }

    private boolean lockShared() {
        boolean waited = !lock.tryLock();
        if (waited) {
            lock.lock();
        }
        if (!shared) {
            shared = true;
            StackTraceElement[] unused = maker.getStackTrace();
            while ((int) DEPTH.getAcquire(this) > 0) {
                waited = true;
                LockSupport.parkNanos(RETRY_NS);
            }
        }
        return waited;
    }
}
