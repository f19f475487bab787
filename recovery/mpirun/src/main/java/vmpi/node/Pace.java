package vmpi.node;

import java.util.concurrent.TimeUnit;
import vmpi.coordinator.Event;

/**
 * How long a host's loop waits between its cycles. A cycle finds the processor's caches cold, and takes a rank's core for half a
 * millisecond. So the longer a job has been calm, the rarer they are. Pipes cannot be selected, but are looked at meanwhile, so that
 * lines show in about the order in which the ranks have printed them. Only output that never pauses is taken in larger batches: a
 * rank that then fills its pipe waits for a hundredth of the calm time at most.
 */
public final class Pace {
    /** A wait, and whether output ends it. */
    public record Wait(long millis, boolean watchesPipes) {
        public static final Wait NONE = new Wait(0, false);
    }

    static final long LOOK_MS = 10;

    private static final long TRICKLE_MS = 4;
    private static final long LONGEST_MS = 100;
    private static final int CALM_SHARE = 100;
    /** So many cycles in a row may take output promptly. One more is earned in each longest wait. */
    private static final int PROMPT_CYCLES = 100;
    /** Half of the smallest pipe. */
    private static final int FLOOD_BYTES = 2 << 10;

    private long calmSinceMs;
    private long promptFromMs = Long.MIN_VALUE;
    private long waitMs;
    private int printedBytes;
    private boolean isDisturbed = true;

    public void onEvent(Event event) {
        if (event instanceof Event.Output output) {
            printedBytes = Math.max(printedBytes, output.bytes().length);
        } else if (!(event instanceof Event.Reported || event instanceof Event.Alive)) {
            disturb();
        }
    }

    /** Something has happened that more is likely to follow soon, such as input that a rank will answer. */
    public void disturb() {
        isDisturbed = true;
    }

    /** Ends a cycle. */
    public Wait next(boolean hasWork, long nowNs) {
        long nowMs = TimeUnit.NANOSECONDS.toMillis(nowNs);
        boolean hasPrinted = printedBytes > 0;
        boolean isFlooded = printedBytes >= FLOOD_BYTES;
        if (isDisturbed) {
            calmSinceMs = nowMs;
            waitMs = 0;
        } else if (isFlooded) {
            calmSinceMs += (nowMs - calmSinceMs) / 2;
        }
        printedBytes = 0;
        isDisturbed = false;
        waitMs = hasWork || isFlooded ? 0 : hasPrinted ? TRICKLE_MS : Math.min(LOOK_MS, waitMs + 1);
        if (waitMs == 0 || (hasPrinted && mayBePrompt(nowMs))) {
            return new Wait(waitMs, false);
        }
        return new Wait(Math.max(waitMs, Math.min(LONGEST_MS, (nowMs - calmSinceMs) / CALM_SHARE)), !hasPrinted);
    }

    private boolean mayBePrompt(long nowMs) {
        promptFromMs = Math.min(nowMs, Math.max(promptFromMs, nowMs - PROMPT_CYCLES * LONGEST_MS) + LONGEST_MS);
        return promptFromMs < nowMs;
    }
}
