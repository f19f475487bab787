package programs.everyday;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static programs.everyday.Workers.misses;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;

/** Races between futures, timed waits on locks and monitors, and waits that are called on the program's own subclasses. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Waiting {
    private static final class Worker extends Thread {
        @Override
        public void run() {
            Workers.work();
        }
    }

    private static final class Job extends FutureTask<Long> {
        Job() {
            super(Workers::work);
        }
    }

    /** Its question takes a reading, which a replay must take too. */
    private static final class Watched extends FutureTask<Long> {
        private long asked;

        Watched() {
            super(Workers::work);
        }

        @Override
        public boolean isDone() {
            asked ^= System.nanoTime();
            return super.isDone();
        }
    }

    private final ExecutorService pool = Executors.newFixedThreadPool(3, Workers::daemon);

    private Waiting() {}

    static void addTo(Map<String, Callable<Object>> cases) {
        new Waiting().add(cases);
    }

    private void add(Map<String, Callable<Object>> cases) {
        cases.put("anyOf", () -> CompletableFuture.anyOf(work(), work(), work()).get());
        cases.put(
                "either",
                () -> List.of(
                        work().applyToEither(work(), value -> value ^ Workers.work())
                                .get(),
                        ((CompletionStage<Long>) work())
                                .applyToEitherAsync(work(), value -> value + 1, pool)
                                .toCompletableFuture()
                                .get()));
        cases.put(
                "timeouts",
                () -> List.of(
                        work().completeOnTimeout(0L, 600, MICROSECONDS).get(),
                        work().orTimeout(600, MICROSECONDS)
                                .handle((value, late) -> String.valueOf(late == null ? value : late))
                                .get()));
        cases.put("cancel", () -> {
            Future<Long> future = pool.submit(Workers::work);
            TrueClock.dawdle();
            return List.of(future.cancel(false), future.isCancelled());
        });
        cases.put("a subclass of Thread", () -> {
            Worker worker = new Worker();
            worker.start();
            return misses(() -> !worker.isAlive());
        });
        cases.put("a subclass of a task", () -> {
            Job job = new Job();
            pool.execute(job);
            return misses(() -> job.isDone());
        });
        cases.put("an override", () -> {
            Watched watched = new Watched();
            pool.execute(watched);
            return misses(((Future<Long>) watched)::isDone) + " " + watched.asked;
        });
        cases.put("getCount", () -> {
            CountDownLatch latch = new CountDownLatch(1);
            work().thenRun(latch::countDown);
            return misses(() -> latch.getCount() == 0);
        });
        cases.put("tryAcquire", () -> {
            Semaphore permits = new Semaphore(0);
            work().thenRun(permits::release);
            return misses(permits::tryAcquire);
        });
        cases.put("offer", () -> {
            BlockingQueue<Long> queue = new ArrayBlockingQueue<>(1, false, List.of(0L));
            work().thenRunAsync(queue::clear, pool);
            return misses(() -> queue.offer(1L, 10, MICROSECONDS));
        });
        cases.put("a condition", this::onCondition);
        cases.put("a monitor", this::onMonitor);
    }

    private CompletableFuture<Long> work() {
        return CompletableFuture.supplyAsync(Workers::work, pool);
    }

    /** The worker holds the lock for long, so that some waits time out and are then signalled. */
    private List<Long> onCondition() throws InterruptedException {
        ReentrantLock lock = new ReentrantLock();
        Condition changed = lock.newCondition();
        AtomicBoolean ready = new AtomicBoolean();
        List<Long> results = new ArrayList<>();
        lock.lock();
        try {
            work().thenRunAsync(
                            () -> {
                                lock.lock();
                                try {
                                    TrueClock.dawdle();
                                    ready.set(true);
                                    changed.signal();
                                } finally {
                                    lock.unlock();
                                }
                            },
                            pool);
            while (!ready.get()) {
                results.add(
                        results.size() % 2 == 0
                                ? changed.awaitNanos(200_000)
                                : changed.await(200, MICROSECONDS) ? 1 : 0);
            }
            return results;
        } finally {
            lock.unlock();
        }
    }

    private synchronized long onMonitor() throws InterruptedException {
        AtomicBoolean ready = new AtomicBoolean();
        pool.execute(() -> {
            IntStream.range(0, 5).forEach(i -> TrueClock.dawdle());
            synchronized (this) {
                ready.set(true);
                notifyAll();
            }
        });
        long waits = 0;
        for (; !ready.get(); waits++) {
            wait(1);
        }
        return waits;
    }
}
