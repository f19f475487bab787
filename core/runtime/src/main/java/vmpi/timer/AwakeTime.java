package vmpi.timer;

import java.util.concurrent.TimeUnit;

/** Measures a wait, but leaves out the time for which the process was suspended. That must never run out a time-out. */
public final class AwakeTime {
    private static final long USUAL_STEP_NS = TimeUnit.MILLISECONDS.toNanos(200);

    private final long longestStepNs;
    private long lookedNs;
    private long elapsedNs;

    /** For a waiter that looks several times a second. */
    public AwakeTime(long nowNs) {
        this(nowNs, USUAL_STEP_NS);
    }

    /** No more than {@code longestStepNs} counts between two looks. */
    public AwakeTime(long nowNs, long longestStepNs) {
        this.lookedNs = nowNs;
        this.longestStepNs = longestStepNs;
    }

    public long elapsedNs(long nowNs) {
        elapsedNs += Math.min(longestStepNs, nowNs - lookedNs);
        lookedNs = nowNs;
        return elapsedNs;
    }

    public void restart(long nowNs) {
        lookedNs = nowNs;
        elapsedNs = 0;
    }
}
