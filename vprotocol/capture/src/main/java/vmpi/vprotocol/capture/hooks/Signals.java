package vmpi.vprotocol.capture.hooks;

import java.util.Date;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.capture.strand.Capture;

/**
 * Logs how each timed wait of the main thread on a condition or a monitor ended. In a replay, one that no signal reached
 * ends at once and keeps the lock, and any other lasts until a signal comes. Each method stands in for the one of its
 * name.
 *
 * <p>The order in which threads take the lock is not logged, so a replay may wait once more or once less. Each calling
 * method therefore has a series of its own, which the last parameter names.
 */
public final class Signals {
    /** The lowest two bits of what is logged. The others are those of the result, which is positive for a signal. */
    private static final long ENDING = 0b11;

    private static final long UNSIGNALLED = 0;
    private static final long SIGNALLED = 1;
    private static final long THREW = 2;
    private static final long TRUE = ENDING + 1;

    /** What the main thread is waiting on. */
    private static volatile @Nullable Object awaited;

    /** A wait that times out may be signalled before it has its lock back, so its result does not tell. */
    private static volatile boolean signalled;

    private interface Wait {
        long make() throws InterruptedException;
    }

    private Signals() {}

    /** Comes before each {@code signal} and {@code notify}. */
    @SuppressWarnings("ReferenceEquality")
    public static void signalling(Object condition) {
        if (condition == awaited) {
            signalled = true;
        }
    }

    @SuppressWarnings("WaitNotInLoop")
    public static boolean await(Condition condition, long timeout, TimeUnit unit, long key)
            throws InterruptedException {
        return timed(condition, key, () -> condition.await(timeout, unit) ? TRUE : 0) > 0;
    }

    @SuppressWarnings("WaitNotInLoop")
    public static boolean awaitUntil(Condition condition, Date deadline, long key) throws InterruptedException {
        return timed(condition, key, () -> condition.awaitUntil(deadline) ? TRUE : 0) > 0;
    }

    @SuppressWarnings("WaitNotInLoop")
    public static long awaitNanos(Condition condition, long timeoutNs, long key) throws InterruptedException {
        return timed(condition, key, () -> condition.awaitNanos(timeoutNs));
    }

    public static void wait(Object monitor, long timeoutMs, long key) throws InterruptedException {
        wait(monitor, timeoutMs, 0, key);
    }

    @SuppressWarnings("WaitNotInLoop")
    public static void wait(Object monitor, long timeoutMs, int ns, long key) throws InterruptedException {
        Wait wait = () -> {
            monitor.wait(timeoutMs, ns);
            return 0;
        };
        if (timeoutMs == 0 && ns == 0) {
            make(wait);
        } else {
            timed(monitor, key, wait);
        }
    }

    private static long timed(Object condition, long key, Wait wait) throws InterruptedException {
        if (!ProcessCapture.STRANDS.isFirst(ProcessCapture.STRANDS.current())) {
            return make(wait);
        }
        Capture capture = ProcessCapture.get().capture();
        signalled = false;
        awaited = condition;
        try {
            return capture.isReplaying(key) ? replay(capture.read(key, THREW), wait) : log(capture, key, wait);
        } finally {
            awaited = null;
        }
    }

    private static long log(Capture capture, long key, Wait wait) throws InterruptedException {
        long outcome = THREW;
        try {
            long result = make(wait) & ~ENDING;
            outcome = result | (signalled ? SIGNALLED : UNSIGNALLED);
            return result;
        } finally {
            capture.read(key, outcome);
        }
    }

    private static long replay(long outcome, Wait wait) throws InterruptedException {
        long result = outcome & ~ENDING;
        if ((outcome & ENDING) == THREW) {
            return make(wait);
        } else if ((outcome & ENDING) == SIGNALLED) {
            ReplayTimeout timeout = new ReplayTimeout();
            do {
                make(wait);
            } while (!signalled && timeout.leftNs() > 0);
        } else if (result > 0) {
            // The signal came from a class that is not rewritten.
            make(wait);
        }
        return result;
    }

    private static long make(Wait wait) throws InterruptedException {
        try {
            return wait.make();
        } catch (InterruptedException | RuntimeException e) {
            OwnFrames.removeFrom(e);
            throw e;
        }
    }
}
