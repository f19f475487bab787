package vmpi.vprotocol.capture.hooks;

import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * How long a replay waits for another thread to do again what the log says that it did. That cannot have taken longer
 * than the rank has existed. If it never comes, the replay has taken another path: it goes on with what is there, and
 * the difference shows at its next message.
 */
final class ReplayTimeout {
    private static final long SPARE_MS = 10_000;
    private static final int SLOWER_BY = 3;
    private static final long LONGEST_PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(1);

    private final long endNs;
    private long pauseNs = 1_000;

    ReplayTimeout() {
        long ageMs = System.currentTimeMillis() - ProcessCapture.get().first().beganMs();
        endNs = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(SPARE_MS + SLOWER_BY * Math.max(0, ageMs));
    }

    /** Waits until the condition holds, or the time is up. */
    static void await(BooleanSupplier condition) {
        ReplayTimeout timeout = new ReplayTimeout();
        boolean again = true;
        while (again && !condition.getAsBoolean()) {
            again = timeout.holds();
        }
    }

    /** This blocks and does not poll, since the program may have an {@code isDone} of its own that counts its calls. */
    static void awaitEnd(Future<?> future) {
        try {
            future.get(new ReplayTimeout().leftNs(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException | CancellationException | TimeoutException e) {
            // The future keeps its outcome for the program.
        } catch (InterruptedException e) {
            await(future::isDone);
            Thread.currentThread().interrupt();
        }
    }

    long leftNs() {
        return endNs - System.nanoTime();
    }

    /** Pauses, and returns whether to try once more. */
    boolean holds() {
        LockSupport.parkNanos(pauseNs);
        pauseNs = Math.min(2 * pauseNs, LONGEST_PAUSE_NS);
        return leftNs() > 0 && ProcessCapture.STRANDS.isInStep(ProcessCapture.STRANDS.current());
    }
}
