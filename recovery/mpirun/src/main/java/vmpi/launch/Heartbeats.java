package vmpi.launch;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import vmpi.coordinator.Coordinator;
import vmpi.coordinator.RecoveryPolicy;

/** When each running rank was last heard from, so that one which stays stopped can be replaced. */
final class Heartbeats {
    private final Map<Integer, Long> heardNs = new HashMap<>();
    private long timeoutNs;

    /** Zero means never. */
    void setTimeout(Duration timeout) {
        timeoutNs = timeout.toNanos();
    }

    /** How often a rank must report; 0 for never. */
    long heartbeatMs() {
        return timeoutNs == 0 ? 0 : Math.max(1, TimeUnit.NANOSECONDS.toMillis(timeoutNs) / 4);
    }

    void heard(int peer, long nowNs) {
        heardNs.put(peer, nowNs);
    }

    /** Nothing is expected of it: it has ended, or is a script that runs no JVM just now. */
    void forget(int peer) {
        heardNs.remove(peer);
    }

    void killSilent(Coordinator coordinator, long nowNs) {
        heardNs.forEach((peer, lastNs) -> {
            if (timeoutNs > 0 && nowNs - lastNs > timeoutNs) {
                coordinator.kill(peer, "was killed after staying stopped for " + RecoveryPolicy.STOPPED_TIMEOUT.name());
            }
        });
    }
}
