package vmpi.vprotocol.image.jdk;

import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.TimerTask;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Obstacle;

/** A timer or a scheduled pool: a queue of tasks, each of which is due at some time on that one's clock. */
sealed interface Scheduler {
    /** Null if the thread works for neither. */
    static @Nullable Scheduler servedBy(Thread thread) {
        if (OtherThreads.poolOf(thread) instanceof ScheduledThreadPoolExecutor pool) {
            // The JDK's own pool is a constant, of which an image holds only the name.
            return pool.getThreadFactory().getClass().getName().startsWith("java.util.concurrent.CompletableFuture")
                    ? null
                    : of(pool);
        }
        return ServiceThreads.isTimer(thread) ? of(thread) : null;
    }

    static Scheduler of(Object owner) {
        return owner instanceof ScheduledThreadPoolExecutor pool ? new OfPool(pool) : new OfTimer((Thread) owner);
    }

    /** The pool, or the timer's thread. */
    Object owner();

    long now();

    /** No task enters or leaves the queue meanwhile. The remaining methods are for such work. */
    void whileLocked(Runnable work);

    List<?> tasks();

    Field timeOf(Object task);

    /** Comes after times have been changed, and has a waiting thread look at them. */
    void reorder();

    record OfPool(ScheduledThreadPoolExecutor owner) implements Scheduler {
        @Override
        public long now() {
            return System.nanoTime();
        }

        /** The locks are taken in the order in which {@code shutdown} takes them. */
        @Override
        public void whileLocked(Runnable work) {
            holding(Jvm.get(owner, "mainLock"), () -> holding(Jvm.get(Jvm.get(owner, "workQueue"), "lock"), work));
        }

        @Override
        public List<Runnable> tasks() {
            return List.copyOf(owner.getQueue());
        }

        @Override
        public Field timeOf(Object task) {
            Obstacle.require(
                    task.getClass().getEnclosingClass() == ScheduledThreadPoolExecutor.class,
                    "a scheduled pool of its own class has tasks waiting");
            return Jvm.field(task.getClass(), "time");
        }

        @Override
        public void reorder() {
            List<Runnable> tasks = tasks();
            owner.getQueue().clear();
            owner.getQueue().addAll(tasks);
        }

        private static void holding(Object lock, Runnable work) {
            ((Lock) lock).lock();
            try {
                work.run();
            } finally {
                ((Lock) lock).unlock();
            }
        }
    }

    record OfTimer(Thread owner) implements Scheduler {
        @Override
        public long now() {
            return System.currentTimeMillis();
        }

        @Override
        public void whileLocked(Runnable work) {
            synchronized (queue()) {
                work.run();
            }
        }

        @Override
        public List<TimerTask> tasks() {
            return Arrays.stream((TimerTask[]) Jvm.get(queue(), "queue"))
                    .filter(Objects::nonNull)
                    .toList();
        }

        @Override
        public Field timeOf(Object task) {
            return Jvm.field(TimerTask.class, "nextExecutionTime");
        }

        @Override
        public void reorder() {
            Jvm.call(queue().getClass(), queue(), "heapify");
            queue().notifyAll();
        }

        /** Empties the queue if all its tasks have been cancelled, as the timer's own thread may at any time. */
        void dropCancelledTasks() {
            whileLocked(() -> {
                if (!tasks().isEmpty() && tasks().stream().allMatch(OfTimer::isCancelled)) {
                    Jvm.call(queue().getClass(), queue(), "clear");
                    reorder();
                }
            });
        }

        private static boolean isCancelled(TimerTask task) {
            return Objects.equals(
                    Jvm.read(Jvm.field(TimerTask.class, "state"), task),
                    Jvm.read(Jvm.field(TimerTask.class, "CANCELLED"), null));
        }

        private Object queue() {
            return Jvm.get(owner, "queue");
        }
    }
}
