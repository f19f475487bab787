package vmpi.pessimist.agent;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionService;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;
import vmpi.vprotocol.capture.strand.Capture;
import vmpi.vprotocol.capture.strand.Strand;

/**
 * Gives each task that the program hands to the JDK's executors a strand of its own, since which worker runs it depends
 * on timing. Each method stands in for the one of its name. It is public only so that any class can link to it.
 */
public final class Tasks {
    private static final Capture CAPTURE = ProcessCapture.get();
    private static final long SITE = 0;

    private Tasks() {}

    /** An executor of the program's own, or one that sorts its queue, may need to see the task itself. */
    public static void execute(Executor executor, Runnable task) {
        boolean sorts = executor instanceof ThreadPoolExecutor pool && pool.getQueue() instanceof PriorityBlockingQueue;
        executor.execute(isJdks(executor) && !sorts && !(task instanceof Future) ? wrap(task) : task);
    }

    public static Future<?> submit(ExecutorService executor, Runnable task) {
        return executor.submit(isJdks(executor) && !(task instanceof ForkJoinTask) ? wrap(task) : task);
    }

    public static <T> Future<T> submit(ExecutorService executor, Runnable task, T result) {
        return executor.submit(isJdks(executor) ? wrap(task) : task, result);
    }

    public static <T> Future<T> submit(ExecutorService executor, Callable<T> task) {
        return executor.submit(isJdks(executor) ? wrap(task) : task);
    }

    public static <T> Future<T> submit(CompletionService<T> service, Callable<T> task) {
        return service.submit(isJdks(service) ? wrap(task) : task);
    }

    public static <T> List<Future<T>> invokeAll(ExecutorService executor, Collection<? extends Callable<T>> tasks)
            throws InterruptedException {
        return executor.invokeAll(
                isJdks(executor) ? tasks.stream().map(Tasks::wrap).toList() : tasks);
    }

    public static CompletableFuture<Void> runAsync(Runnable task) {
        return CompletableFuture.runAsync(wrap(task));
    }

    public static CompletableFuture<Void> runAsync(Runnable task, Executor executor) {
        return CompletableFuture.runAsync(wrap(task), executor);
    }

    public static <T> CompletableFuture<T> supplyAsync(Supplier<T> task) {
        return CompletableFuture.supplyAsync(wrapSupplier(task));
    }

    public static <T> CompletableFuture<T> supplyAsync(Supplier<T> task, Executor executor) {
        return CompletableFuture.supplyAsync(wrapSupplier(task), executor);
    }

    private static boolean isJdks(Object executor) {
        return executor.getClass().getClassLoader() == null;
    }

    private static Runnable wrap(Runnable task) {
        Strand strand = strandFor(task);
        return () -> {
            Strand worker = CAPTURE.become(strand);
            try {
                task.run();
            } finally {
                CAPTURE.become(worker);
            }
        };
    }

    private static <T> Supplier<T> wrapSupplier(Supplier<T> task) {
        Strand strand = strandFor(task);
        return () -> {
            Strand worker = CAPTURE.become(strand);
            try {
                return task.get();
            } finally {
                CAPTURE.become(worker);
            }
        };
    }

    private static <T> Callable<T> wrap(Callable<T> task) {
        Strand strand = strandFor(task);
        return () -> {
            Strand worker = CAPTURE.become(strand);
            try {
                return task.call();
            } finally {
                CAPTURE.become(worker);
            }
        };
    }

    private static Strand strandFor(Object task) {
        requireNonNull(task);
        return CAPTURE.strand().child(SITE);
    }
}
