package vmpi.control;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import vmpi.error.CallSite;

/** Decides when a waiting rank may be called stuck: no thread of its program could still come to its aid. */
final class Stalls {
    private static final long RETRY_NS = TimeUnit.MILLISECONDS.toNanos(250);

    /** Without {@code THREAD_MULTIPLE} no other thread may call MPI now, but some programs' threads do. */
    private static final long LENIENCE_NS = TimeUnit.SECONDS.toNanos(10);

    private boolean threadMultiple;
    private int seenRound;
    private int reportedRound = -1;
    private long activity = -1;
    private long sinceNs;
    private long nextTryNs;

    void setThreadMultiple(boolean threadMultiple) {
        this.threadMultiple = threadMultiple;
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
        for (Map.Entry<Thread, StackTraceElement[]> entry :
                Thread.getAllStackTraces().entrySet()) {
            if (isInsideMpi(entry.getValue())) {
                calls.add(CallSite.of(entry.getValue()).toString());
            } else if (mayAct(entry.getKey(), entry.getValue(), nowNs)) {
                nextTryNs = nowNs + RETRY_NS;
                return Optional.empty();
            }
        }
        reportedRound = round;
        return Optional.of(new Report.Stalled(round, activity, String.join(" and ", calls) + ": " + pending.get()));
    }

    private boolean mayAct(Thread thread, StackTraceElement[] stack, long nowNs) {
        ThreadGroup group = thread.getThreadGroup();
        boolean ofTheProgram = stack.length > 0
                && group != null
                && group.getParent() != null
                && !group.getName().equals("InnocuousThreadGroup")
                && !thread.getName().startsWith("vmpi-");
        boolean awake = thread.getState() == Thread.State.RUNNABLE || thread.getState() == Thread.State.TIMED_WAITING;
        return ofTheProgram && awake && (threadMultiple || (!thread.isDaemon() && nowNs - sinceNs < LENIENCE_NS));
    }

    private static boolean isInsideMpi(StackTraceElement[] stack) {
        return Arrays.stream(stack).anyMatch(frame -> frame.getClassName().startsWith("vmpi.pml."));
    }
}
