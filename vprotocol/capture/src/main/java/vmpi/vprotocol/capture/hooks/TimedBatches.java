package vmpi.vprotocol.capture.hooks;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import vmpi.vprotocol.capture.strand.Capture;
import vmpi.vprotocol.capture.strand.Runner;
import vmpi.vprotocol.capture.strand.Strand;

/** Logs which tasks of an {@code invokeAll} finished in time. A replay waits for those, and does not run the others. */
public final class TimedBatches {
    private static final long KEY = Strand.keyOf("in time");
    private static final long LATE = 0;
    private static final long IN_TIME = 1;

    /** Follows the last task's outcome. Without it a kill has come in between, and the program has seen none. */
    private static final long END = 2;

    private TimedBatches() {}

    /** It runs in a strand of its own, since how many tasks the executor makes for it depends on the time. */
    public static <T> List<Future<T>> invokeAll(
            ExecutorService executor, Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException {
        Capture capture = ProcessCapture.get().capture();
        Runner runner = Tasks.enter(Tasks.child(Tasks.RACE));
        try {
            List<Long> logged = new ArrayList<>();
            while (capture.isReplaying(KEY)) {
                logged.add(capture.read(KEY, END));
            }
            int end = logged.size() - 1;
            if (end >= tasks.size() && logged.get(end) == END) {
                return replay(executor, new ArrayList<>(tasks), logged.subList(end - tasks.size(), end));
            }
            List<Future<T>> futures = executor.invokeAll(tasks, timeout, unit);
            futures.forEach(future -> capture.read(KEY, future.isCancelled() ? LATE : IN_TIME));
            capture.read(KEY, END);
            return futures;
        } catch (InterruptedException | RuntimeException e) {
            OwnFrames.removeFrom(e);
            throw e;
        } finally {
            runner.leave();
        }
    }

    /** A late task keeps its place, so that the others get the strands that they had. */
    private static <T> List<Future<T>> replay(ExecutorService executor, List<Callable<T>> tasks, List<Long> outcomes)
            throws InterruptedException {
        Callable<T> nothing = () -> {
            throw new CancellationException();
        };
        for (int i = 0; i < tasks.size(); i++) {
            tasks.set(i, outcomes.get(i) == LATE ? nothing : tasks.get(i));
        }
        List<Future<T>> futures =
                new ArrayList<>(executor.invokeAll(tasks, new ReplayTimeout().leftNs(), TimeUnit.NANOSECONDS));
        FutureTask<T> cancelled = new FutureTask<>(nothing);
        cancelled.cancel(false);
        for (int i = 0; i < futures.size(); i++) {
            futures.set(i, outcomes.get(i) == LATE ? cancelled : futures.get(i));
        }
        return futures;
    }
}
