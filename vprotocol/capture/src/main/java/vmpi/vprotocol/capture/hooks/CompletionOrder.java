package vmpi.vprotocol.capture.hooks;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.capture.strand.Capture;
import vmpi.vprotocol.capture.strand.Strand;

/**
 * Logs which task finished next, as {@code ExecutorCompletionService} takes it from its queue. A replay waits for that
 * task, and leaves the others in the queue. Most executors build {@code invokeAny} on that service, and the rest are
 * made to.
 */
public final class CompletionOrder {
    private static final long KEY = Strand.keyOf("finishers");

    /** What is logged in place of the id of a task's strand. */
    private static final long NONE = 0;

    private static final long UNNAMED = 1;
    private static final long THREW = 2;

    private interface Taking<E extends Exception> {
        @Nullable
        Object take() throws E;
    }

    private CompletionOrder() {}

    public static @Nullable Object take(BlockingQueue<?> finished) throws InterruptedException {
        return next(finished, true, finished::take);
    }

    public static @Nullable Object poll(BlockingQueue<?> finished) {
        return next(finished, false, finished::poll);
    }

    public static @Nullable Object poll(BlockingQueue<?> finished, long timeout, TimeUnit unit)
            throws InterruptedException {
        return next(finished, false, () -> finished.poll(timeout, unit));
    }

    public static <T> T invokeAny(ExecutorService executor, Collection<? extends Callable<T>> tasks)
            throws InterruptedException, ExecutionException {
        try {
            return withService(executor).invokeAny(tasks);
        } catch (InterruptedException | ExecutionException | RuntimeException e) {
            OwnFrames.removeFrom(e);
            throw e;
        }
    }

    public static <T> T invokeAny(
            ExecutorService executor, Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        try {
            return withService(executor).invokeAny(tasks, timeout, unit);
        } catch (InterruptedException | ExecutionException | TimeoutException | RuntimeException e) {
            OwnFrames.removeFrom(e);
            throw e;
        }
    }

    /** A fork-join worker that waited on a queue would starve its own pool. */
    private static ExecutorService withService(ExecutorService executor) {
        boolean ownWay = executor.getClass() == ForkJoinPool.class
                ? !ForkJoinTask.inForkJoinPool()
                : executor.getClass().getName().equals("java.util.concurrent.ThreadPerTaskExecutor");
        return ownWay ? new Forwarder(executor) : executor;
    }

    private static <E extends Exception> @Nullable Object next(
            BlockingQueue<?> finished, boolean blocks, Taking<E> taking) throws E {
        ProcessCapture.Installed installed = ProcessCapture.find();
        if (installed == null) {
            return taking.take();
        }
        Capture capture = installed.capture();
        if (capture.isReplaying(KEY)) {
            long id = capture.read(KEY, NONE);
            if (id == NONE && !blocks) {
                return null;
            }
            Object task = id == NONE || id == THREW ? null : await(finished, id);
            return task == null ? taking.take() : task;
        }
        long id = THREW;
        try {
            Object task = taking.take();
            id = task == null ? NONE : idOf(task);
            return task;
        } finally {
            capture.read(KEY, id);
        }
    }

    private static @Nullable Object await(BlockingQueue<?> finished, long id) {
        ReplayTimeout timeout = new ReplayTimeout();
        do {
            for (Object task : finished) {
                if (idOf(task) == id && finished.remove(task)) {
                    return task;
                }
            }
        } while (!Thread.currentThread().isInterrupted() && timeout.holds());
        return null;
    }

    private static long idOf(Object task) {
        Strand strand = Tasks.strandOf(task);
        return strand == null ? UNNAMED : strand.id();
    }

    /** Has {@link AbstractExecutorService#invokeAny} run its tasks on another executor. */
    private static final class Forwarder extends AbstractExecutorService {
        private final ExecutorService executor;

        Forwarder(ExecutorService executor) {
            this.executor = executor;
        }

        @Override
        public void execute(Runnable task) {
            executor.execute(task);
        }

        @Override
        public void shutdown() {
            executor.shutdown();
        }

        @Override
        public List<Runnable> shutdownNow() {
            return executor.shutdownNow();
        }

        @Override
        public boolean isShutdown() {
            return executor.isShutdown();
        }

        @Override
        public boolean isTerminated() {
            return executor.isTerminated();
        }

        @Override
        public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
            return executor.awaitTermination(timeout, unit);
        }
    }
}
