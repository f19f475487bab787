package programs.everyday;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import mpi.MPI;

/** Prints what a program can see of the things that protection rewrites. It must print the same without protection. */
@SuppressWarnings({"FutureReturnValueIgnored", "ReferenceEquality", "WaitNotInLoop"})
public final class Onlooker {
    private record Work(int number) implements Runnable {
        @Override
        public void run() {}
    }

    private static final class Broken {
        static final int VALUE = Integer.parseInt("none");
    }

    private Onlooker() {}

    public static void main(String[] args) throws Throwable {
        System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "5");
        MPI.Init(args);
        System.out.println(ForkJoinPool.getCommonPoolParallelism());
        pools();
        clocks();
        SecureRandom seeded = SecureRandom.getInstance("SHA1PRNG");
        seeded.setSeed(1);
        System.out.println(seeded.nextLong());
        printFailure(() -> Broken.VALUE);
        printFailure(() ->
                CompletableFuture.completedFuture(0).thenApply(zero -> 1 / zero).get(1, TimeUnit.SECONDS));
        printFailure(() -> new CompletableFuture<>().get(1, TimeUnit.MILLISECONDS));
        printFailure(() -> CompletableFuture.completedFuture(0).thenRun(null));
        printFailure(() -> {
            new Object().wait(1);
            return null;
        });
        printFailure(() -> CompletableFuture.anyOf(
                        new CompletableFuture<>(), CompletableFuture.failedFuture(new IOException()))
                .join());
        printFailure(() ->
                new CompletableFuture<>().orTimeout(1, TimeUnit.MILLISECONDS).join());
        printFailure(() -> Arrays.hashCode(Indirect.bytesOf((LongSupplier & Serializable) System::nanoTime)));
        printFailure(() -> Onlooker.class.getDeclaredMethods().length);
        Object object = new Object();
        synchronized (object) {
            System.out.println(object.hashCode() == System.identityHashCode(object));
        }
        System.out.println(Onlooker.class.hashCode() == System.identityHashCode(Onlooker.class));
        MPI.Finalize();
    }

    private static void pools() throws Exception {
        ThreadPoolExecutor pool = (ThreadPoolExecutor) Executors.newFixedThreadPool(1);
        printFailure(() -> pool.submit(() -> Integer.parseInt("none")).get());
        CountDownLatch busy = new CountDownLatch(1);
        pool.submit(() -> {
            busy.countDown();
            return new CountDownLatch(1).await(1, TimeUnit.HOURS);
        });
        busy.await();
        Work first = new Work(1);
        List.of(first, new Work(2)).forEach(pool::execute);
        System.out.println(pool.getQueue() + " " + pool.remove(first) + " " + pool.shutdownNow());
    }

    private static void clocks() throws Throwable {
        Clock clock = Clock.systemUTC();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(clock);
        }
        System.out.println(clock + " " + clock.hashCode() + " " + (clock == Clock.system(ZoneOffset.UTC)) + " "
                + Clock.tickSeconds(ZoneOffset.UTC) + " " + Arrays.hashCode(bytes.toByteArray()));

        int untrue = 0;
        for (int i = 0; i < 300_000; i++) {
            long before = TrueClock.nowNs();
            long seen = System.nanoTime();
            untrue += seen <= before - 1_000 || seen > TrueClock.nowNs() ? 1 : 0;
        }
        System.out.println(untrue + " readings were not true to the microsecond");
    }

    /** The JDK's own frames are left out, since a result may or may not have been waited for. */
    private static void printFailure(Callable<Object> action) {
        try {
            System.out.println(action.call());
        } catch (Exception | LinkageError thrown) {
            for (Throwable e = thrown; e != null; e = e.getCause()) {
                System.out.println(e + " "
                        + Arrays.stream(e.getStackTrace())
                                .filter(frame -> !frame.getClassName().startsWith("java."))
                                .toList());
            }
        }
    }
}
