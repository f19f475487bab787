package vmpi.vprotocol.replay;

import java.util.concurrent.TimeUnit;
import vmpi.vprotocol.log.LogLimits;

/**
 * Says whether a process is still too far behind its predecessor to save. The file log may hold what that did after its last call,
 * which no checkpoint must cut through. Some of it may never be repeated, such as what the JDK has read for itself, so it counts only for a while.
 */
final class CatchingUp {
    private static final long LEAST_PATIENCE_NS = TimeUnit.MINUTES.toNanos(1);

    private final EngineParts parts;
    private final ReplayProgress progress;
    private final long endNs;

    CatchingUp(EngineParts parts, ReplayProgress progress) {
        this.parts = parts;
        this.progress = progress;
        long intervalNs =
                parts.below().settings().get(LogLimits.CHECKPOINT_INTERVAL).toNanos();
        this.endNs = parts.below().timer().nowNs() + Math.max(intervalNs, LEAST_PATIENCE_NS);
    }

    boolean isBehind() {
        return progress.isReplaying()
                || (parts.calls().position() <= parts.calls().reached()
                        && parts.state().files().isAhead()
                        && parts.below().timer().nowNs() - endNs < 0);
    }
}
