package vmpi.vprotocol.capture.hooks;

import java.util.concurrent.BlockingDeque;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.capture.strand.Capture;
import vmpi.vprotocol.capture.strand.Strand;

/**
 * Logs whether each timed wait succeeded, and each try to take something that other threads provide. In a replay, one
 * that missed misses at once, and any other is repeated until it hits. Each method stands in for the one of its name.
 */
public final class Waits {
    private static final long KEY = Strand.keyOf("waits");
    private static final long TAKING_KEY = Strand.keyOf("takings");
    private static final long LOCKING_KEY = Strand.keyOf("lockings");
    private static final long MISSED = 0;
    private static final long DID_NOT_MISS = 1;

    /** One try, which gives null for a miss. */
    private interface Attempt<T, E extends Exception> {
        @Nullable
        T make() throws E;
    }

    private Waits() {}

    /** A cancel that comes too late is logged as a hit, since a replay must then wait for the task. */
    public static boolean cancel(Future<?> future, boolean interrupt) {
        Capture capture = ProcessCapture.get().capture();
        if (!isJdks(future) && !(future instanceof FutureTask || future instanceof ForkJoinTask)) {
            return future.cancel(interrupt);
        } else if (!capture.isReplaying(KEY)) {
            boolean cancelled = future.cancel(interrupt);
            capture.read(KEY, cancelled ? MISSED : DID_NOT_MISS);
            return cancelled;
        } else if (capture.read(KEY, MISSED) == MISSED) {
            future.cancel(interrupt);
            return true;
        }
        ReplayTimeout.awaitEnd(future);
        return false;
    }

    public static <T> T getNow(CompletableFuture<T> future, T otherwise) {
        return Polls.finished(future, future.isDone()) ? future.getNow(otherwise) : otherwise;
    }

    public static <T> T get(Future<T> future, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        try {
            Outcome<T> outcome = awaited(future, () -> Outcome.of(future, timeout, unit));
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
        return awaited(latch, () -> hitIf(latch.await(timeout, unit))) != null;
    }

    public static boolean awaitTermination(ExecutorService executor, long timeout, TimeUnit unit)
            throws InterruptedException {
        return awaited(executor, () -> hitIf(executor.awaitTermination(timeout, unit))) != null;
    }

    public static boolean awaitQuiescence(ForkJoinPool pool, long timeout, TimeUnit unit) {
        return awaited(pool, () -> hitIf(pool.awaitQuiescence(timeout, unit))) != null;
    }

    public static <T> @Nullable T poll(BlockingQueue<T> queue) {
        return contested(TAKING_KEY, queue, () -> queue.poll());
    }

    public static <T> @Nullable T poll(BlockingQueue<T> queue, long timeout, TimeUnit unit)
            throws InterruptedException {
        return contested(TAKING_KEY, queue, () -> queue.poll(timeout, unit));
    }

    public static <T> @Nullable T pollFirst(BlockingDeque<T> queue, long timeout, TimeUnit unit)
            throws InterruptedException {
        return contested(TAKING_KEY, queue, () -> queue.pollFirst(timeout, unit));
    }

    public static <T> @Nullable T pollLast(BlockingDeque<T> queue, long timeout, TimeUnit unit)
            throws InterruptedException {
        return contested(TAKING_KEY, queue, () -> queue.pollLast(timeout, unit));
    }

    public static <T> boolean offer(BlockingQueue<T> queue, T item, long timeout, TimeUnit unit)
            throws InterruptedException {
        return contested(TAKING_KEY, queue, () -> hitIf(queue.offer(item, timeout, unit))) != null;
    }

    public static boolean tryAcquire(Semaphore semaphore) {
        return tryAcquire(semaphore, 1);
    }

    public static boolean tryAcquire(Semaphore semaphore, int permits) {
        return contested(TAKING_KEY, semaphore, () -> hitIf(semaphore.tryAcquire(permits))) != null;
    }

    public static boolean tryAcquire(Semaphore semaphore, long timeout, TimeUnit unit) throws InterruptedException {
        return tryAcquire(semaphore, 1, timeout, unit);
    }

    public static boolean tryAcquire(Semaphore semaphore, int permits, long timeout, TimeUnit unit)
            throws InterruptedException {
        return contested(TAKING_KEY, semaphore, () -> hitIf(semaphore.tryAcquire(permits, timeout, unit))) != null;
    }

    public static boolean tryLock(Lock lock, long timeout, TimeUnit unit) throws InterruptedException {
        return contested(LOCKING_KEY, lock, () -> hitIf(lock.tryLock(timeout, unit))) != null;
    }

    public static boolean tryLock(Lock lock) {
        return contested(LOCKING_KEY, lock, () -> hitIf(lock.tryLock())) != null;
    }

    /**
     * For what one thread gets and others then cannot. Only the main thread's tries are logged: workers that share a
     * queue would go live one by one, and take what the log has promised to the others.
     */
    private static <T, E extends Exception> @Nullable T contested(long key, Object source, Attempt<T, E> attempt)
            throws E {
        boolean logs = isJdks(source) && ProcessCapture.STRANDS.isFirst(ProcessCapture.STRANDS.current());
        return logs ? logged(key, attempt) : make(attempt);
    }

    /**
     * For a state that lasts once it is reached. A method of the program's own is called in a replay too, even if it is
     * to miss, since it may call MPI or take readings.
     */
    private static <T, E extends Exception> @Nullable T awaited(Object source, Attempt<T, E> attempt) throws E {
        if (isJdks(source)) {
            return logged(KEY, attempt);
        }
        T result = make(attempt);
        if (ProcessCapture.get().capture().read(KEY, result == null ? MISSED : DID_NOT_MISS) == MISSED) {
            return null;
        }
        return result == null ? repeat(attempt) : result;
    }

    private static boolean isJdks(Object source) {
        return source.getClass().getClassLoader() == null;
    }

    private static <T, E extends Exception> @Nullable T logged(long key, Attempt<T, E> attempt) throws E {
        Capture capture = ProcessCapture.get().capture();
        if (capture.isReplaying(key)) {
            return capture.read(key, MISSED) == MISSED ? null : repeat(attempt);
        }
        long outcome = DID_NOT_MISS;
        try {
            T result = make(attempt);
            outcome = result == null ? MISSED : DID_NOT_MISS;
            return result;
        } finally {
            capture.read(key, outcome);
        }
    }

    private static <T, E extends Exception> @Nullable T repeat(Attempt<T, E> attempt) throws E {
        T result = make(attempt);
        for (ReplayTimeout timeout = new ReplayTimeout(); result == null && timeout.holds(); ) {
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
