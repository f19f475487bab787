package vmpi.vprotocol.capture.hooks;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * How long a replay waits for another thread to do again what the log says that it did. That cannot have taken longer
 * than the rank has existed. If it never comes, the replay has taken another path: it goes on with what is there, and
 * the difference shows at its next message.
 */
final class ReplayTimeout {
    private static final long SPARE_MS = 10_000;
    private static final int SLOWER_BY = 3;
    private static final long LONGEST_PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(1);

    private final long endNs;
    private long pauseNs = 1_000;

    ReplayTimeout() {
        long ageMs = System.currentTimeMillis() - ProcessCapture.get().first().beganMs();
        endNs = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(SPARE_MS + SLOWER_BY * Math.max(0, ageMs));
    }

    /** Pauses, and returns whether to try once more. */
    boolean holds() {
        LockSupport.parkNanos(pauseNs);
        pauseNs = Math.min(2 * pauseNs, LONGEST_PAUSE_NS);
        return System.nanoTime() - endNs < 0 && ProcessCapture.STRANDS.isInStep(ProcessCapture.STRANDS.current());
    }
}
