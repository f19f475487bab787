package vmpi.control;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import vmpi.error.CallSite;

/**
 * Decides when a waiting rank counts as stalled: when no other thread of its program could still make the call that it
 * waits for.
 */
final class Stalls {
    private static final long RETRY_NS = TimeUnit.MILLISECONDS.toNanos(250);

    /** Without {@code THREAD_MULTIPLE} no other thread may call MPI now, but some programs' threads do. */
    private static final long LENIENCE_NS = TimeUnit.SECONDS.toNanos(10);

    private boolean threadMultiple;
    private boolean othersMatter = true;
    private int seenRound;
    private int reportedRound = -1;
    private long activity = -1;
    private long sinceNs;
    private long nextTryNs;

    void setThreadMultiple(boolean threadMultiple) {
        this.threadMultiple = threadMultiple;
    }

    /** The program has ended, so its remaining threads will make no call. */
    void ignoreOtherThreads() {
        othersMatter = false;
    }

    /** Called as {@link Session#stalled} is. Returns a report once for each stall and round. */
    Optional<Report.Stalled> report(int round, long currentActivity, Supplier<String> pending) {
        long nowNs = System.nanoTime();
        if (currentActivity != activity) {
            activity = currentActivity;
            reportedRound = -1;
            sinceNs = nowNs;
            nextTryNs = nowNs;
        }
        // A round is answered in the call after the one that first sees it, so that a whole poll lies after the probe.
        boolean due = round == seenRound && round != reportedRound && nowNs - nextTryNs >= 0;
        seenRound = round;
        if (!due) {
            return Optional.empty();
        }
        Set<String> calls = new TreeSet<>();
        Map<Thread, StackTraceElement[]> stacks = VirtualThreads.stackTraces();
        stacks.putAll(Thread.getAllStackTraces());
        boolean hasChild = stacks.values().stream().anyMatch(stack -> hasFrame(stack, "java.lang.ProcessHandleImpl"));
        for (Map.Entry<Thread, StackTraceElement[]> entry : stacks.entrySet()) {
            if (isInsideMpi(entry.getValue()) && !isOwn(entry.getKey())) {
                calls.add(CallSite.of(entry.getValue()).toString());
            } else if (othersMatter && mayAct(entry.getKey(), entry.getValue(), hasChild, nowNs)) {
                nextTryNs = nowNs + RETRY_NS;
                return Optional.empty();
            }
        }
        reportedRound = round;
        return Optional.of(new Report.Stalled(round, activity, String.join(" and ", calls) + ": " + pending.get()));
    }

    private boolean mayAct(Thread thread, StackTraceElement[] stack, boolean hasChild, long nowNs) {
        ThreadGroup group = thread.getThreadGroup();
        boolean ofTheProgram = stack.length > 0
                && group != null
                && group.getParent() != null
                && !group.getName().equals("InnocuousThreadGroup")
                && !group.getName().equals("CarrierThreads")
                && !servesVirtualThreads(stack)
                && !isOwn(thread);
        boolean awake = thread.getState() == Thread.State.RUNNABLE
                || thread.getState() == Thread.State.TIMED_WAITING
                || waitsForTheOutside(stack, hasChild);
        boolean keepsTheJvm = !thread.isDaemon() || VirtualThreads.isVirtual(thread);
        return ofTheProgram && awake && (threadMultiple || (keepsTheJvm && nowNs - sinceNs < LENIENCE_NS));
    }

    /** Whether a parked thread will be woken by one of the JDK's own, when a child ends or a socket or file is ready. */
    private static boolean waitsForTheOutside(StackTraceElement[] stack, boolean hasChild) {
        return hasFrame(stack, "java.lang.Process")
                || hasFrame(stack, "sun.nio.ch.")
                || hasFrame(stack, "sun.nio.fs.")
                || hasFrame(stack, "jdk.internal.net.http.")
                || (hasChild && hasFrame(stack, "java.util.concurrent.CompletableFuture"));
    }

    private static boolean servesVirtualThreads(StackTraceElement[] stack) {
        return Arrays.stream(stack)
                .anyMatch(frame -> frame.getClassName().equals("sun.nio.ch.Poller")
                        && frame.getMethodName().endsWith("Loop"));
    }

    private static boolean isOwn(Thread thread) {
        return thread.getName().startsWith("vmpi-");
    }

    private static boolean isInsideMpi(StackTraceElement[] stack) {
        return hasFrame(stack, "vmpi.pml.");
    }

    private static boolean hasFrame(StackTraceElement[] stack, String classPrefix) {
        return Arrays.stream(stack).anyMatch(frame -> frame.getClassName().startsWith(classPrefix));
    }
}
