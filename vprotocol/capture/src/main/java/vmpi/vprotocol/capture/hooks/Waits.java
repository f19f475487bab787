package vmpi.vprotocol.capture.hooks;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.capture.strand.Capture;
import vmpi.vprotocol.capture.strand.Strand;

/**
 * Logs whether each timed wait or poll found that another thread had done its part. In a replay, one that missed misses
 * at once, and any other is repeated until it hits. Each method stands in for the one of its name.
 */
public final class Waits {
    private static final long KEY = Strand.keyOf("waits");
    private static final long MISSED = 0;
    private static final long DID_NOT_MISS = 1;

    /** One try, which gives null for a miss. */
    private interface Attempt<T, E extends Exception> {
        @Nullable
        T make() throws E;
    }

    private Waits() {}

    public static boolean isDone(Future<?> future) {
        return logged(() -> hitIf(future.isDone())) != null;
    }

    public static <T> T getNow(CompletableFuture<T> future, T otherwise) {
        return isDone(future) ? future.getNow(otherwise) : otherwise;
    }

    public static <T> T get(Future<T> future, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        try {
            Outcome<T> outcome = logged(() -> Outcome.of(future, timeout, unit));
            if (outcome == null) {
                throw new TimeoutException();
            } else if (outcome.failure() != null) {
                throw outcome.failure();
            }
            return outcome.value();
        } catch (ExecutionException | TimeoutException e) {
            OwnFrames.removeFrom(e);
            throw e;
        }
    }

    public static boolean await(CountDownLatch latch, long timeout, TimeUnit unit) throws InterruptedException {
        return logged(() -> hitIf(latch.await(timeout, unit))) != null;
    }

    public static boolean awaitTermination(ExecutorService executor, long timeout, TimeUnit unit)
            throws InterruptedException {
        return logged(() -> hitIf(executor.awaitTermination(timeout, unit))) != null;
    }

    public static boolean isTerminated(ExecutorService executor) {
        return logged(() -> hitIf(executor.isTerminated())) != null;
    }

    /** This serves a timed {@code join} too, which has no result of its own. */
    public static boolean isAlive(Thread thread) {
        return logged(() -> hitIf(!thread.isAlive())) == null;
    }

    public static <T> @Nullable T poll(BlockingQueue<T> queue) {
        return contested(() -> queue.poll());
    }

    public static <T> @Nullable T poll(BlockingQueue<T> queue, long timeout, TimeUnit unit)
            throws InterruptedException {
        return contested(() -> queue.poll(timeout, unit));
    }

    public static boolean tryAcquire(Semaphore semaphore, long timeout, TimeUnit unit) throws InterruptedException {
        return tryAcquire(semaphore, 1, timeout, unit);
    }

    public static boolean tryAcquire(Semaphore semaphore, int permits, long timeout, TimeUnit unit)
            throws InterruptedException {
        return contested(() -> hitIf(semaphore.tryAcquire(permits, timeout, unit))) != null;
    }

    public static boolean tryLock(Lock lock, long timeout, TimeUnit unit) throws InterruptedException {
        return contested(() -> hitIf(lock.tryLock(timeout, unit))) != null;
    }

    /**
     * For what one thread gets and others then cannot. Only the main thread's tries are logged: workers that share a
     * queue would go live one by one, and take what the log has promised to the others.
     */
    private static <T, E extends Exception> @Nullable T contested(Attempt<T, E> attempt) throws E {
        return ProcessCapture.STRANDS.isFirst(ProcessCapture.STRANDS.current()) ? logged(attempt) : make(attempt);
    }

    private static <T, E extends Exception> @Nullable T logged(Attempt<T, E> attempt) throws E {
        Capture capture = ProcessCapture.get().capture();
        if (capture.isReplaying(KEY)) {
            return capture.read(KEY, MISSED) == MISSED ? null : repeat(attempt);
        }
        long outcome = DID_NOT_MISS;
        try {
            T result = make(attempt);
            outcome = result == null ? MISSED : DID_NOT_MISS;
            return result;
        } finally {
            capture.read(KEY, outcome);
        }
    }

    private static <T, E extends Exception> @Nullable T repeat(Attempt<T, E> attempt) throws E {
        T result = make(attempt);
        for (ReplayTimeout patience = new ReplayTimeout(); result == null && patience.holds(); ) {
            result = make(attempt);
        }
        return result;
    }

    private static <T, E extends Exception> @Nullable T make(Attempt<T, E> attempt) throws E {
        try {
            return attempt.make();
        } catch (Exception e) {
            OwnFrames.removeFrom(e);
            throw e;
        }
    }

    private static @Nullable Boolean hitIf(boolean condition) {
        return condition ? Boolean.TRUE : null;
    }

    /** What a future gave in time. */
    private record Outcome<T>(T value, @Nullable ExecutionException failure) {
        @SuppressWarnings("NullAway") // The value is not used if there is a failure.
        static <T> @Nullable Outcome<T> of(Future<T> future, long timeout, TimeUnit unit) throws InterruptedException {
            try {
                return new Outcome<>(future.get(timeout, unit), null);
            } catch (ExecutionException e) {
                return new Outcome<>(null, e);
            } catch (TimeoutException e) {
                return null;
            }
        }
    }
}
