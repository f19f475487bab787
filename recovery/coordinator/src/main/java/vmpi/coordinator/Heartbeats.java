package vmpi.coordinator;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import vmpi.timer.AwakeTime;

/** When each running rank was last heard from, so that one which stays stopped is named, or replaced. */
final class Heartbeats {
    private static final long NAMED_AFTER_NS = TimeUnit.MINUTES.toNanos(1);
    private static final long USUAL_INTERVAL_MS = 1000;

    private final Map<Integer, Long> heardNs = new HashMap<>();
    private final Set<Integer> named = new HashSet<>();
    /** While the whole job is suspended, no rank counts as silent. */
    private final AwakeTime clock;

    private long timeoutNs;

    Heartbeats(long nowNs) {
        clock = new AwakeTime(nowNs);
    }

    /** Zero means never. */
    void setTimeout(Duration timeout) {
        timeoutNs = timeout.toNanos();
    }

    /** How often a rank must report. */
    long intervalMs() {
        return timeoutNs == 0 ? USUAL_INTERVAL_MS : Math.max(1, TimeUnit.NANOSECONDS.toMillis(timeoutNs) / 4);
    }

    void onHeard(int peer, long nowNs) {
        heardNs.put(peer, clock.elapsedNs(nowNs));
        named.remove(peer);
    }

    /** Nothing is expected of the peer: it has ended, or is a script that runs no JVM just now. */
    void forget(int peer) {
        heardNs.remove(peer);
    }

    void checkSilent(JobState state, Consumer<String> user, long nowNs) {
        long awakeNs = clock.elapsedNs(nowNs);
        heardNs.forEach((peer, lastNs) -> {
            if (timeoutNs > 0 && awakeNs - lastNs > timeoutNs) {
                state.kill(peer, "was killed after staying stopped for " + RecoveryPolicy.STOPPED_TIMEOUT.name());
            } else if (awakeNs - lastNs > NAMED_AFTER_NS
                    && !named.contains(peer)
                    && isAnyHeardAfter(lastNs + NAMED_AFTER_NS / 2)) {
                named.add(peer);
                user.accept("rank " + peer + " has been stopped or frozen for a minute, and the job waits for it. "
                        + "Send it SIGCONT, or have such a rank killed with " + RecoveryPolicy.STOPPED_TIMEOUT.name()
                        + ".");
            }
        });
    }

    private boolean isAnyHeardAfter(long awakeNs) {
        return heardNs.values().stream().anyMatch(lastNs -> lastNs > awakeNs);
    }
}
