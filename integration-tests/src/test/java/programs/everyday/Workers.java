package programs.everyday;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RecursiveTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.DoubleAccumulator;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Threads that only compute. Each piece of work takes a time that no log holds, so that every run has other races. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Workers {
    private static final class Tree extends RecursiveTask<Long> {
        private static final long serialVersionUID = 1;

        private final int depth;

        Tree(int depth) {
            this.depth = depth;
        }

        @Override
        protected Long compute() {
            if (depth == 0) {
                return work();
            }
            Tree left = new Tree(depth - 1);
            left.fork();
            return new Tree(depth - 1).compute() * 31 + left.join();
        }
    }

    interface Poll {
        boolean hits() throws Exception;
    }

    private Workers() {}

    static void addTasksTo(Map<String, Callable<Object>> cases) {
        cases.put(
                "parallel stream",
                () -> LongStream.range(0, 32)
                        .parallel()
                        .map(i -> work())
                        .boxed()
                        .toList());
        cases.put("forEach, whose tasks fork themselves again", () -> {
            long[] drawn = new long[256];
            IntStream.range(0, drawn.length)
                    .parallel()
                    .forEach(i -> drawn[i] = ThreadLocalRandom.current().nextLong());
            return LongStream.of(drawn).distinct().count() + " different numbers, " + Arrays.hashCode(drawn);
        });
        cases.put(
                "gaussians",
                () -> Arrays.hashCode(IntStream.range(0, 255)
                        .parallel()
                        .mapToDouble(i -> {
                            TrueClock.dawdle();
                            return ThreadLocalRandom.current().nextGaussian();
                        })
                        .toArray()));
        cases.put("a draw after a test for primes, whose rounds no log holds", () -> {
            BigInteger prime = BigInteger.ONE.shiftLeft(127).subtract(BigInteger.ONE);
            int certainty = 1 + Math.floorMod(TrueClock.nowNs(), 53);
            long drawn = work();
            return prime.isProbablePrime(certainty) ? drawn ^ work() : 0;
        });
        cases.put("combiner", () -> LongStream.range(0, 32).parallel().reduce((a, b) -> a * 31 + b + work()));
        cases.put("fork-join", () -> new ForkJoinPool(3).invoke(new Tree(4)));
        cases.put(
                "findAny",
                () -> IntStream.range(0, 64)
                        .parallel()
                        .filter(i -> work() % 4 == 0)
                        .findAny());
        pools().forEach((name, pool) -> {
            cases.put("invokeAll, " + name, () -> results(pool.invokeAll(Collections.nCopies(8, Workers::work))));
            cases.put("execute, " + name, () -> executed(pool));
            cases.put("a task that its submitter tries to run too, " + name, () -> contested(pool));
            cases.put(
                    "stages, " + name,
                    () -> CompletableFuture.supplyAsync(Workers::work, pool)
                            .thenApply(value -> value ^ work())
                            .thenCombineAsync(
                                    CompletableFuture.supplyAsync(Workers::work), (a, b) -> a + b + work(), pool)
                            .get());
        });
        ThreadPoolExecutor full = new ThreadPoolExecutor(
                1,
                1,
                0,
                MICROSECONDS,
                new ArrayBlockingQueue<>(1),
                Workers::daemon,
                new ThreadPoolExecutor.CallerRunsPolicy());
        cases.put("a full pool", () -> executed(full));
        if (new ForkJoinPool(3) instanceof ScheduledExecutorService stealing) {
            cases.put(
                    "scheduled in a fork-join pool",
                    () -> stealing.schedule(Workers::work, 1, MICROSECONDS).get());
        }
        cases.put("after the tasks", Workers::work);
    }

    static void addRacesTo(Map<String, Callable<Object>> cases) {
        cases.put("sums", Workers::sums);
        Map<String, ExecutorService> pools = pools();
        pools.forEach((name, pool) -> {
            cases.put("invokeAny, " + name, () -> pool.invokeAny(Collections.nCopies(4, Workers::work)));
            cases.put("timed invokeAll, " + name, () -> inTime(pool));
            cases.put("completion, " + name, () -> inOrderOfCompletion(pool));
        });
        ExecutorService pool = pools.get("fixed");
        cases.put("isDone", () -> misses(pool.submit(Workers::work)::isDone));
        cases.put("timed get", () -> timeouts(pool.submit(Workers::work)));
        cases.put("latch", () -> {
            CountDownLatch latch = new CountDownLatch(1);
            CompletableFuture.runAsync(Workers::work, pool).thenRun(latch::countDown);
            return misses(() -> latch.await(10, MICROSECONDS));
        });
        cases.put("queue", () -> {
            BlockingQueue<Long> queue = new LinkedBlockingQueue<>();
            pool.execute(() -> queue.add(work()));
            return misses(() -> queue.poll(10, MICROSECONDS) != null);
        });
        cases.put("isAlive", () -> {
            Thread thread = new Thread(Workers::work);
            thread.start();
            return misses(() -> !thread.isAlive());
        });
        cases.put("after the races", Workers::work);
    }

    private static Map<String, ExecutorService> pools() {
        Map<String, ExecutorService> pools = new java.util.TreeMap<>();
        pools.put("fixed", Executors.newFixedThreadPool(3, Workers::daemon));
        pools.put("scheduled", Executors.newScheduledThreadPool(3, Workers::daemon));
        pools.put("stealing", new ForkJoinPool(3));
        try {
            pools.put("virtual", (ExecutorService)
                    Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null));
        } catch (ReflectiveOperationException e) {
            // Java 17 has none.
        }
        return pools;
    }

    static Thread daemon(Runnable task) {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        return thread;
    }

    static long work() {
        TrueClock.dawdle();
        return System.nanoTime()
                ^ ThreadLocalRandom.current().nextLong()
                ^ new Random().nextLong()
                ^ new Object().hashCode();
    }

    private static long contested(ExecutorService pool) throws Exception {
        long sum = 0;
        for (int i = 0; i < 16; i++) {
            FutureTask<Long> task = new FutureTask<>(() -> work() + work() + work());
            pool.execute(task);
            TrueClock.dawdle();
            task.run();
            sum += task.get();
        }
        return sum;
    }

    private static List<Long> results(List<Future<Long>> futures) throws Exception {
        List<Long> results = new ArrayList<>();
        for (Future<Long> future : futures) {
            results.add(future.get());
        }
        return results;
    }

    private static Object executed(ExecutorService pool) throws InterruptedException {
        ConcurrentSkipListSet<Long> results = new ConcurrentSkipListSet<>();
        CountDownLatch done = new CountDownLatch(8);
        Runnable task = () -> {
            results.add(work());
            done.countDown();
        };
        IntStream.range(0, 8).forEach(i -> pool.execute(task));
        done.await();
        return results;
    }

    private static List<Object> sums() {
        DoubleAdder sum = new DoubleAdder();
        DoubleAccumulator mixture = new DoubleAccumulator((a, b) -> a * 0.9 + b, 0);
        IntStream.range(0, 32).parallel().forEach(i -> {
            TrueClock.dawdle();
            sum.add(Math.exp(i % 7) * Math.sin(i));
            mixture.accumulate(i);
        });
        return List.of(sum.sum(), mixture.toString());
    }

    private static List<Object> inOrderOfCompletion(ExecutorService pool) throws Exception {
        CompletionService<Long> service = new ExecutorCompletionService<>(pool);
        IntStream.range(0, 8).forEach(i -> service.submit(Workers::work));
        List<Object> order = new ArrayList<>(List.of(misses(() -> service.poll() != null)));
        for (int i = 1; i < 8; i++) {
            order.add(service.take().get());
        }
        return order;
    }

    private static List<Object> inTime(ExecutorService pool) throws Exception {
        List<Object> results = new ArrayList<>();
        for (Future<Long> future : pool.<Long>invokeAll(Collections.nCopies(8, Workers::work), 1500, MICROSECONDS)) {
            results.add(future.isCancelled() ? "late" : future.get());
        }
        return results;
    }

    private static long timeouts(Future<Long> future) throws Exception {
        return misses(() -> {
            try {
                return future.get(10, MICROSECONDS) != null;
            } catch (TimeoutException e) {
                return false;
            }
        });
    }

    static long misses(Poll poll) throws Exception {
        long misses = 0;
        while (!poll.hits()) {
            misses++;
        }
        return misses;
    }
}
