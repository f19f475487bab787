package vmpi.vprotocol.image.jdk;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import vmpi.vprotocol.image.jvm.Jvm;

/**
 * Scheduled tasks that must not begin during a save, or before a restored stack has its locks again. They stay in their
 * queues, with times that are far away. After a restore each has as long to wait as it had when it was held.
 */
public final class HeldTasks {
    /** In nanoseconds, that is 36 years. */
    private static final long FAR = 1L << 60;

    /** The tasks that one queue had at one moment, and their own times. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Held(Scheduler scheduler, long moment, Object[] tasks, long[] times) {
        static Held of(Object saved) {
            Object[] parts = (Object[]) saved;
            return new Held(Scheduler.of(parts[0]), (Long) parts[1], (Object[]) parts[2], (long[]) parts[3]);
        }

        Object toSave() {
            return new Object[] {scheduler.owner(), moment, tasks, times};
        }

        void release(long delay) {
            scheduler.whileLocked(() -> {
                for (int i = 0; i < tasks.length; i++) {
                    Jvm.write(scheduler.timeOf(tasks[i]), tasks[i], times[i] + delay);
                }
                scheduler.reorder();
            });
        }
    }

    private final List<Held> all = new ArrayList<>();

    /** Takes what {@link #toSave} has given. */
    public static HeldTasks restored(Object saved) {
        HeldTasks tasks = new HeldTasks();
        for (Object held : (Object[]) saved) {
            tasks.all.add(Held.of(held));
        }
        return tasks;
    }

    public Object toSave() {
        return all.stream().map(Held::toSave).toArray();
    }

    /** In the process that has held them, they are due when they were. */
    public void release() {
        releaseAll(held -> 0);
    }

    public void releaseAfterRestore() {
        releaseAll(held -> held.scheduler().now() - held.moment());
    }

    /** Holds all tasks of a scheduler that the caller has locked. */
    void hold(Scheduler scheduler) {
        Object[] tasks = scheduler.tasks().toArray();
        long[] times = new long[tasks.length];
        for (int i = 0; i < tasks.length; i++) {
            times[i] = (Long) requireNonNull(Jvm.read(scheduler.timeOf(tasks[i]), tasks[i]));
        }
        if (tasks.length > 0) {
            Held held = new Held(scheduler, scheduler.now(), tasks, times);
            all.add(held);
            for (Object task : tasks) {
                Jvm.write(scheduler.timeOf(task), task, held.moment() + FAR);
            }
            scheduler.reorder();
        }
    }

    private void releaseAll(ToLongFunction<Held> delay) {
        all.forEach(held -> held.release(delay.applyAsLong(held)));
        all.clear();
    }
}
