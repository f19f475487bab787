package vmpi.node;

import java.util.concurrent.TimeUnit;
import vmpi.coordinator.Event;

/**
 * How long a host's loop waits before it next looks at its processes' pipes, which cannot be selected. A look finds the processor's
 * caches cold, and takes a rank's core for up to half a millisecond. So the longer a job has been calm, the rarer they are: a rank
 * that fills its pipe waits for a hundredth of that time at most.
 */
public final class Pace {
    private static final long TRICKLE_WAIT_MS = 4;
    private static final long USUAL_WAIT_MS = 10;
    private static final long LONGEST_WAIT_MS = 50;
    private static final int CALM_SHARE = 100;
    /** Half of the smallest pipe. */
    private static final int FLOOD_BYTES = 2 << 10;

    private long calmSinceNs;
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

    /** Ends a look. */
    public long nextWaitMs(boolean hasWork, long nowNs) {
        boolean isFlooded = printedBytes >= FLOOD_BYTES;
        if (isDisturbed) {
            calmSinceNs = nowNs;
            waitMs = 0;
        } else if (isFlooded) {
            calmSinceNs += (nowNs - calmSinceNs) / 2;
        }
        waitMs = hasWork || isFlooded ? 0 : printedBytes > 0 ? TRICKLE_WAIT_MS : Math.min(USUAL_WAIT_MS, waitMs + 1);
        printedBytes = 0;
        isDisturbed = false;
        long calmMs = TimeUnit.NANOSECONDS.toMillis(nowNs - calmSinceNs);
        return waitMs == 0 ? 0 : Math.max(waitMs, Math.min(LONGEST_WAIT_MS, calmMs / CALM_SHARE));
    }
}
