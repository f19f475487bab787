package vmpi.coordinator;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** When each running rank was last heard from, so that one which stays stopped can be replaced. */
final class Heartbeats {
    private final Map<Integer, Long> heardNs = new HashMap<>();
    private long timeoutNs;

    /** Zero means never. */
    void setTimeout(Duration timeout) {
        timeoutNs = timeout.toNanos();
    }

    /** How often a rank must report; 0 for never. */
    long intervalMs() {
        return timeoutNs == 0 ? 0 : Math.max(1, TimeUnit.NANOSECONDS.toMillis(timeoutNs) / 4);
    }

    void onHeard(int peer, long nowNs) {
        heardNs.put(peer, nowNs);
    }

    /** Nothing is expected of the peer: it has ended, or is a script that runs no JVM just now. */
    void forget(int peer) {
        heardNs.remove(peer);
    }

    void killSilent(JobLifecycle lifecycle, long nowNs) {
        heardNs.forEach((peer, lastNs) -> {
            if (timeoutNs > 0 && nowNs - lastNs > timeoutNs) {
                lifecycle.kill(peer, "was killed after staying stopped for " + RecoveryPolicy.STOPPED_TIMEOUT.name());
            }
        });
    }
}
