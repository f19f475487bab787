package vmpi.rank;

import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import vmpi.control.Session;
import vmpi.pml.Gate;
import vmpi.pml.host.HostPml;
import vmpi.timer.Timer;

/** Tells the session when a waiting rank has been quiet for so long that each of its threads must have noticed. */
final class StallWatch implements Runnable {
    private static final long QUIET_NS = TimeUnit.MILLISECONDS.toNanos(250);

    private final Session session;
    private final HostPml host;
    private final Gate gate;
    private final Timer timer;
    private final Supplier<String> pending;
    private long lastActivity = -1;
    private long quietSinceNs;

    StallWatch(Session session, HostPml host, Gate gate, Timer timer, Supplier<String> pending) {
        this.session = session;
        this.host = host;
        this.gate = gate;
        this.timer = timer;
        this.pending = pending;
    }

    @Override
    public void run() {
        long activity = host.activity() + gate.calls();
        if (activity != lastActivity) {
            lastActivity = activity;
            quietSinceNs = timer.nowNs();
        } else if (timer.nowNs() - quietSinceNs > QUIET_NS) {
            session.stalled(activity, pending);
        }
    }
}
