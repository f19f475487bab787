package vmpi.vprotocol.image.jdk;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import vmpi.control.VirtualThreads;
import vmpi.error.OwnCode;
import vmpi.pml.Gate;
import vmpi.vprotocol.capture.hooks.Unreplayed;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Obstacle;

/**
 * The program's threads beside the one that saves. An image holds none of their stacks, so each must be idle in a pool, a timer or a logger, where another can take its place.
 * Tasks that have been scheduled may be waiting.
 */
public final class OtherThreads {
    /** A worker whose task has just given its result needs a moment to get back to its queue. */
    private static final long PATIENCE_NS = TimeUnit.MILLISECONDS.toNanos(20);

    private static final long PAUSE_NS = TimeUnit.MICROSECONDS.toNanos(200);

    /** Those of fork-join pools are left out, since they come and go as they like. */
    private List<Thread> idle = List.of();

    private long tasksDone;

    /** Throws {@link Obstacle} unless all are idle. */
    public void requireIdle() {
        requireIdle(PATIENCE_NS);
    }

    /** Comes after {@link #requireIdle}. Nothing runs from then on until {@code held} is released, which it must be even after a failure. */
    public void hold(HeldTasks held) {
        if (!schedulers().isEmpty()) {
            long endNs = System.nanoTime() + PATIENCE_NS;
            while (!holdIfIdle(held, endNs)) {
                Gate.nap(PAUSE_NS);
            }
            // Their threads wake, and see the new times.
            requireIdle();
        }
    }

    /** Only under all the schedulers' locks can no task begin between looking at the threads and holding it. */
    private boolean holdIfIdle(HeldTasks held, long endNs) {
        List<Scheduler> locked = schedulers();
        boolean[] holds = {false};
        whileLocked(locked, () -> {
            try {
                requireIdle(0);
                Obstacle.require(locked.containsAll(schedulers()), "a task has started a timer");
                holds[0] = true;
            } catch (Obstacle busy) {
                Obstacle.require(System.nanoTime() - endNs < 0, requireNonNull(busy.getMessage()));
                return;
            }
            locked.forEach(held::hold);
        });
        return holds[0];
    }

    private static void whileLocked(List<Scheduler> schedulers, Runnable work) {
        if (schedulers.isEmpty()) {
            work.run();
        } else {
            schedulers.get(0).whileLocked(() -> whileLocked(schedulers.subList(1, schedulers.size()), work));
        }
    }

    /** It asks for no hash, which the program would later get. */
    private List<Scheduler> schedulers() {
        List<Scheduler> all = new ArrayList<>();
        for (Thread thread : idle) {
            Scheduler scheduler = Scheduler.servedBy(thread);
            if (scheduler != null && !all.contains(scheduler)) {
                all.add(scheduler);
            }
        }
        return all;
    }

    private void requireIdle(long patienceNs) {
        if (Jvm.VERSION >= 21 && Jvm.isInitialized(Jvm.type("java.lang.VirtualThread"))) {
            Obstacle.require(VirtualThreads.stackTraces().isEmpty(), "a virtual thread is alive");
        }
        Unreplayed.CHILD_PROCESS
                .place()
                .ifPresent(place -> Obstacle.require(
                        ProcessHandle.current().children().findAny().isEmpty(),
                        "a child process is running, from " + place));
        ofTheProgram().stream()
                .filter(ServiceThreads::isTimer)
                .forEach(timer -> new Scheduler.OfTimer(timer).dropCancelledTasks());
        long endNs = System.nanoTime() + patienceNs;
        // A thread that was found idle may have been given work by one that was found idle after it, so all are looked
        // at twice.
        for (int calmRounds = 0; calmRounds < 2; ) {
            List<Thread> all = ofTheProgram();
            Thread busy = all.stream()
                    .filter(thread -> thread.isAlive() && !isIdle(thread))
                    .findFirst()
                    .orElse(null);
            if (busy == null) {
                idle = all.stream()
                        .filter(thread -> thread.isAlive() && isRestarted(thread))
                        .toList();
                calmRounds = tasksDone() == tasksDone ? calmRounds + 1 : 1;
                tasksDone = tasksDone();
            } else {
                Obstacle.require(
                        System.nanoTime() - endNs < 0 && (isRestarted(busy) || busy instanceof ForkJoinWorkerThread),
                        "the thread \"" + busy.getName() + "\" is at work, or has tasks waiting");
                calmRounds = 0;
                Gate.nap(PAUSE_NS);
            }
        }
    }

    /** Comes after a save. A worker whose time has run out meanwhile may have changed its pool under it. */
    public void requireUnchanged() {
        Obstacle.require(
                idle.stream().allMatch(thread -> thread.isAlive() && isIdle(thread)) && tasksDone() == tasksDone,
                "a pool has changed during the save");
    }

    /** The pools that have workers. Even one that the program has let go of keeps the JVM alive. */
    public Object[] pools() {
        return idle.stream().map(OtherThreads::poolOf).filter(Objects::nonNull).toArray();
    }

    List<Thread> idle() {
        return idle;
    }

    static @Nullable Object taskOf(Thread thread) {
        return Jvm.VERSION >= 19 ? Jvm.find(Jvm.get(thread, "holder"), "task") : Jvm.find(thread, "target");
    }

    static void setTask(Thread thread, @Nullable Object task) {
        Jvm.set(Jvm.VERSION >= 19 ? Jvm.get(thread, "holder") : thread, Jvm.VERSION >= 19 ? "task" : "target", task);
    }

    static @Nullable ThreadPoolExecutor poolOf(Thread thread) {
        Object task = taskOf(thread);
        return task != null && task.getClass().getName().equals("java.util.concurrent.ThreadPoolExecutor$Worker")
                ? (ThreadPoolExecutor) Jvm.get(task, "this$0")
                : null;
    }

    private static boolean isRestarted(Thread thread) {
        return poolOf(thread) != null || ServiceThreads.includes(thread);
    }

    private long tasksDone() {
        return Arrays.stream(pools())
                .mapToLong(pool -> ((ThreadPoolExecutor) pool).getCompletedTaskCount())
                .sum();
    }

    private static boolean isIdle(Thread thread) {
        if (thread instanceof ForkJoinWorkerThread worker) {
            return worker.getPool().isQuiescent() && !worker.getPool().hasQueuedSubmissions();
        }
        ThreadPoolExecutor pool = poolOf(thread);
        if (pool != null) {
            return (Scheduler.servedBy(thread) != null || ((Collection<?>) Jvm.get(pool, "workQueue")).isEmpty())
                    && EnumSet.of(Thread.State.WAITING, Thread.State.TIMED_WAITING)
                            .contains(thread.getState())
                    && waitsIn(thread, "getTask");
        } else if (ServiceThreads.includes(thread)) {
            return ServiceThreads.isIdle(thread);
        }
        // A fork-join pool starts this one when it needs it. With a task to come, it waits for a time.
        return thread.getClass().getName().equals("java.util.concurrent.DelayScheduler")
                && thread.getState() == Thread.State.WAITING;
    }

    /** Whether it is in this method of the JDK's, and in none of the program's. */
    private static boolean waitsIn(Thread thread, String method) {
        StackTraceElement[] stack = thread.getStackTrace();
        return Arrays.stream(stack).allMatch(frame -> "java.base".equals(frame.getModuleName()))
                && Arrays.stream(stack).anyMatch(frame -> frame.getMethodName().equals(method));
    }

    private static List<Thread> ofTheProgram() {
        Thread[] all = (Thread[])
                requireNonNull(Jvm.call(Thread.class, null, Jvm.VERSION >= 19 ? "getAllThreads" : "getThreads"));
        return Arrays.stream(all)
                .filter(thread -> !thread.equals(Thread.currentThread()) && !isOfTheRuntime(thread))
                .toList();
    }

    private static boolean isOfTheRuntime(Thread thread) {
        ThreadGroup group = thread.getThreadGroup();
        if (group == null || thread instanceof ForkJoinWorkerThread) {
            return group == null;
        }
        String name = thread.getName();
        Object task = taskOf(thread);
        return group.getParent() == null
                || group.getName().equals("InnocuousThreadGroup")
                || name.startsWith("vmpi-")
                || name.startsWith("JFR ")
                || OwnCode.isVmpi(thread.getClass())
                || (task != null && OwnCode.isVmpi(task.getClass()));
    }
}
