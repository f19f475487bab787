package vmpi.vprotocol.image.jdk;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import vmpi.control.VirtualThreads;
import vmpi.pml.Gate;
import vmpi.vprotocol.capture.hooks.Unreplayed;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Obstacle;

/**
 * The program's threads beside the one that saves. An image holds none of their stacks, so each must be idle in a pool or a
 * timer, which can start another in its place.
 */
public final class OtherThreads {
    /** A worker whose task has just given its result needs a moment to get back to its queue. */
    private static final long PATIENCE_NS = TimeUnit.MILLISECONDS.toNanos(20);

    private static final long PAUSE_NS = TimeUnit.MICROSECONDS.toNanos(200);

    /** In the order of their ids. Those of fork-join pools are left out, since they come and go as they like. */
    private List<Thread> idle = List.of();

    /** Throws {@link Obstacle} unless all are idle. */
    public void requireIdle() {
        if (Jvm.VERSION >= 21 && Jvm.isInitialized(Jvm.type("java.lang.VirtualThread"))) {
            Obstacle.require(VirtualThreads.stackTraces().isEmpty(), "a virtual thread is alive");
        }
        Unreplayed.CHILD_PROCESS
                .place()
                .ifPresent(place -> Obstacle.require(
                        ProcessHandle.current().children().findAny().isEmpty(),
                        "a child process is running, from " + place));
        long endNs = System.nanoTime() + PATIENCE_NS;
        List<Thread> found = new ArrayList<>();
        for (Thread thread : ofTheProgram()) {
            while (thread.isAlive() && !isIdle(thread)) {
                Obstacle.require(
                        System.nanoTime() - endNs < 0
                                && (poolOf(thread) != null || thread instanceof ForkJoinWorkerThread),
                        "the thread \"" + thread.getName() + "\" is at work, or has tasks waiting");
                Gate.nap(PAUSE_NS);
            }
            if (thread.isAlive() && (poolOf(thread) != null || isOfTimer(thread))) {
                found.add(thread);
            }
        }
        idle = found;
    }

    /** A worker whose time ran out during a save may have changed its pool under it. */
    @SuppressWarnings("ReferenceEquality")
    public void requireUnchanged() {
        Obstacle.require(
                idle.stream().allMatch(thread -> thread.isAlive() && isIdle(thread)),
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

    static boolean isOfTimer(Thread thread) {
        return thread.getClass().getName().equals("java.util.TimerThread");
    }

    private static boolean isIdle(Thread thread) {
        if (thread instanceof ForkJoinWorkerThread worker) {
            return worker.getPool().isQuiescent() && !worker.getPool().hasQueuedSubmissions();
        }
        Thread.State state = thread.getState();
        ThreadPoolExecutor pool = poolOf(thread);
        if (pool != null) {
            return (state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING)
                    && ((Collection<?>) Jvm.get(pool, "workQueue")).isEmpty()
                    && waitsIn(thread, "getTask");
        }
        // With a task to come, these wait for a time.
        boolean schedules =
                isOfTimer(thread) || thread.getClass().getName().equals("java.util.concurrent.DelayScheduler");
        return schedules && state == Thread.State.WAITING && waitsIn(thread, "run");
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
                || thread.getClass().getName().startsWith("vmpi.")
                || (task != null && task.getClass().getName().startsWith("vmpi."));
    }
}
