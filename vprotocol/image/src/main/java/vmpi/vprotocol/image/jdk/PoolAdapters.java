package vmpi.vprotocol.image.jdk;

import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.image.heap.Adapter;
import vmpi.vprotocol.image.heap.Recipe;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Obstacle;

/** For idle executors, which get new workers, and for the queues and conditions in which the old ones wait. */
final class PoolAdapters {
    private static final String CONCURRENT = "java.util.concurrent.";

    private PoolAdapters() {}

    static void addTo(Map<String, Adapter> adapters, OtherThreads threads) {
        new ThreadPools(threads).addTo(adapters);
        new Timetables().addTo(adapters);
        new HandOffs().addTo(adapters);
        new PerTaskExecutors().addTo(adapters);
        new TransferQueues().addTo(adapters);
        adapters.put(CONCURRENT + "ForkJoinPool", new ForkJoinPools());
        for (String kind : List.of("AbstractQueuedSynchronizer", "AbstractQueuedLongSynchronizer")) {
            new Without(CONCURRENT + "locks." + kind + "$ConditionObject", "firstWaiter", "lastWaiter").addTo(adapters);
        }
    }

    private static final class ThreadPools extends Without {
        /** The bits of {@code ctl} that count the workers. */
        private static final int WORKERS = (1 << 29) - 1;

        private final OtherThreads threads;

        ThreadPools(OtherThreads threads) {
            super(CONCURRENT + "ThreadPoolExecutor", "ctl", "workers", "container");
            this.threads = threads;
        }

        @Override
        @SuppressWarnings("ReferenceEquality")
        public Object stateOf(Object object) {
            Object[] workers = threads.idle().stream()
                    .filter(thread -> OtherThreads.poolOf(thread) == object)
                    .toArray();
            int control = ((AtomicInteger) Jvm.get(object, "ctl")).get();
            Obstacle.require((control & WORKERS) == workers.length, "a pool is starting or ending a worker");
            return new Object[] {control & ~WORKERS, ((ThreadPoolExecutor) object).getCompletedTaskCount(), workers};
        }

        @Override
        public void finish(Object pool, Object state) {
            Object[] parts = (Object[]) state;
            borrow(pool, new ThreadPoolExecutor(0, 1, 0, TimeUnit.SECONDS, new SynchronousQueue<>()));
            ((AtomicInteger) Jvm.get(pool, "ctl")).set((Integer) parts[0]);
            Jvm.write(Jvm.field(ThreadPoolExecutor.class, "completedTaskCount"), pool, parts[1]);
        }

        /** The program's own factory would count the threads once more. */
        @Override
        public void start(Object pool, Object state) {
            Field factory = Jvm.field(ThreadPoolExecutor.class, "threadFactory");
            Object own = Jvm.read(factory, pool);
            for (Object worker : (Object[]) ((Object[]) state)[2]) {
                Jvm.write(factory, pool, (ThreadFactory) task -> {
                    OtherThreads.setTask((Thread) worker, task);
                    return (Thread) worker;
                });
                Jvm.call(ThreadPoolExecutor.class, pool, "addWorker", null, false);
            }
            Jvm.write(factory, pool, own);
        }
    }

    /** A scheduled pool's worker may wake during a save, and take the lock to look at the time. */
    private static final class Timetables extends Without {
        Timetables() {
            super(CONCURRENT + "ScheduledThreadPoolExecutor$DelayedWorkQueue", "leader", "lock", "available");
        }

        @Override
        public Object stateOf(Object queue) {
            return true;
        }

        @Override
        public void finish(Object queue, Object state) {
            borrow(queue, new ScheduledThreadPoolExecutor(0).getQueue());
        }
    }

    /** The JDK lists each of them, for thread dumps, until it has terminated. */
    private static final class PerTaskExecutors extends Without {
        PerTaskExecutors() {
            super(CONCURRENT + "ThreadPerTaskExecutor", "key");
        }

        @Override
        public @Nullable Object stateOf(Object executor) {
            return ((ExecutorService) executor).isTerminated() ? null : true;
        }

        @Override
        public void finish(Object executor, Object state) {
            Jvm.set(
                    executor,
                    "key",
                    Jvm.call(Jvm.type("jdk.internal.vm.ThreadContainers"), null, "registerContainer", executor));
        }
    }

    /** Such a queue holds nothing but the threads that wait in it. */
    private static final class HandOffs extends Without {
        HandOffs() {
            super(CONCURRENT + "SynchronousQueue", "transferer");
        }

        @Override
        public Object stateOf(Object queue) {
            return Jvm.get(queue, "transferer").getClass().getSimpleName().equals("TransferQueue");
        }

        @Override
        public void finish(Object queue, Object fair) {
            borrow(queue, new SynchronousQueue<>((Boolean) fair));
        }
    }

    private static final class TransferQueues extends Without {
        TransferQueues() {
            super(CONCURRENT + "LinkedTransferQueue");
        }

        @Override
        public @Nullable Object stateOf(Object queue) {
            Obstacle.require(
                    !((LinkedTransferQueue<?>) queue).hasWaitingConsumer(), "a thread waits in a transfer queue");
            return null;
        }
    }

    private static final class ForkJoinPools implements Adapter.Remade {
        private static final List<String> SETTINGS = Stream.of(
                        "factory", "ueh", "workerNamePrefix", "poolName", "saturate", "keepAlive", "bounds", "config")
                .filter(name -> Jvm.has(ForkJoinPool.class, name))
                .toList();

        @Override
        public List<?> recipeOf(Object object) {
            ForkJoinPool pool = (ForkJoinPool) object;
            Obstacle.require(pool.getClass() == ForkJoinPool.class, "it holds a fork-join pool of its own class");
            Obstacle.require(pool.isQuiescent() && !pool.hasQueuedSubmissions(), "a fork-join pool is at work");
            return List.of(pool.getParallelism(), pool.getAsyncMode(), pool.isShutdown());
        }

        @Override
        public Object make(Class<?> type, Recipe recipe) {
            ForkJoinPool pool = new ForkJoinPool(
                    recipe.integer(), ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, recipe.flag());
            if (recipe.flag()) {
                pool.shutdown();
            }
            return pool;
        }

        @Override
        public Object stateOf(Object pool) {
            return SETTINGS.stream().map(name -> Jvm.find(pool, name)).toArray();
        }

        @Override
        public void finish(Object pool, Object state) {
            Object[] parts = (Object[]) state;
            for (int i = 0; i < parts.length; i++) {
                Jvm.set(pool, SETTINGS.get(i), parts[i]);
            }
        }
    }
}
