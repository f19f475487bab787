package vmpi.vprotocol.capture.strand;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import vmpi.timer.AwakeTime;

/**
 * Tells when a replay whose threads wait for their turns will not move again: no other thread runs or sleeps. One that
 * does may be computing, for as long as it did before. That cannot have been longer than the job is old.
 */
public final class StuckReplay {
    private static final long NAP_NS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long SHORT_NAP_NS = TimeUnit.MILLISECONDS.toNanos(2);
    private static final long CERTAIN_NS = TimeUnit.SECONDS.toNanos(3);
    private static final long LEAST_PATIENCE_MS = TimeUnit.SECONDS.toMillis(20);
    private static final int LIKELY_LOOKS = 4;

    /** How many times slower than the first run a replay may compute. */
    private static final int SLOWDOWN = 3;

    /** The starts of the names of threads that never act for the program. */
    private static final List<String> SERVICES =
            List.of("vmpi-", "Reference Handler", "Common-Cleaner", "Cleaner-", "VirtualThread-unblocker");

    private final long patienceNs;
    private final AwakeTime awake = new AwakeTime(System.nanoTime());
    private long position = -1;
    private long movedNs;
    private long activeNs;
    private long lookedNs;
    private int quietLooks;

    /** @param jobStartedMs zero if it is not known */
    public StuckReplay(long jobStartedMs) {
        long ageMs = jobStartedMs == 0 ? 0 : Math.max(0, System.currentTimeMillis() - jobStartedMs);
        this.patienceNs = TimeUnit.MILLISECONDS.toNanos(LEAST_PATIENCE_MS + SLOWDOWN * ageMs);
    }

    /** The time between two looks. It is short once a standstill has been seen, since many more may follow. */
    public static long napNs(boolean expected) {
        return expected ? SHORT_NAP_NS : NAP_NS;
    }

    /** A thread has come or gone. */
    public void reset() {
        quietLooks = 0;
    }

    public void look(long currentPosition, List<ThreadHandle> waiting) {
        lookedNs = awake.elapsedNs(System.nanoTime());
        boolean moved = currentPosition != position;
        if (moved) {
            position = currentPosition;
            movedNs = lookedNs;
        }
        if (moved || others(waiting).anyMatch(other -> mayAct(other.getKey(), other.getValue()))) {
            quietLooks = 0;
        } else if (quietLooks++ == 0) {
            activeNs = lookedNs;
        }
    }

    public boolean isLikely() {
        return quietLooks >= LIKELY_LOOKS || isOverdue();
    }

    public boolean isCertain() {
        return (quietLooks >= LIKELY_LOOKS && lookedNs - activeNs > CERTAIN_NS) || isOverdue();
    }

    public String describe() {
        return isOverdue()
                ? "none has come for " + TimeUnit.NANOSECONDS.toSeconds(lookedNs - movedNs) + " s"
                : "every other thread is blocked or has ended";
    }

    private boolean isOverdue() {
        return lookedNs - movedNs > patienceNs;
    }

    private static Stream<Map.Entry<Thread, StackTraceElement[]>> others(List<ThreadHandle> waiting) {
        return Thread.getAllStackTraces().entrySet().stream()
                .filter(entry -> waiting.stream().noneMatch(handle -> handle.thread.equals(entry.getKey())));
    }

    private static boolean mayAct(Thread thread, StackTraceElement[] stack) {
        if (stack.length == 0 || SERVICES.stream().anyMatch(thread.getName()::startsWith)) {
            return false;
        }
        Thread.State state = thread.getState();
        return state == Thread.State.RUNNABLE || (state == Thread.State.TIMED_WAITING && !isIdleInPool(stack));
    }

    private static boolean isIdleInPool(StackTraceElement[] stack) {
        return has(stack, "ForkJoinPool", "awaitWork")
                || (has(stack, "ThreadPoolExecutor", "getTask")
                        && Arrays.stream(stack)
                                .noneMatch(frame -> frame.getClassName().endsWith("$DelayedWorkQueue")));
    }

    private static boolean has(StackTraceElement[] stack, String type, String method) {
        return Arrays.stream(stack)
                .anyMatch(frame -> frame.getMethodName().equals(method)
                        && frame.getClassName().equals("java.util.concurrent." + type));
    }
}
