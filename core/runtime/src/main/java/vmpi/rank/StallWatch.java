package vmpi.rank;

import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import vmpi.control.Session;
import vmpi.net.Network;
import vmpi.pml.Gate;
import vmpi.pml.host.HostPml;
import vmpi.timer.Timer;

/** Tells the session when a blocked rank has long had no traffic, so that {@code mpirun} can look for a deadlock. The
 * delay is long enough for every blocked thread to have looked for work again. */
final class StallWatch implements Runnable {
    private static final long QUIET_NS = TimeUnit.MILLISECONDS.toNanos(250);

    private final Session session;
    private final HostPml host;
    private final Gate gate;
    private final Timer timer;
    private final Supplier<String> pending;
    private final long quietNs;
    private long lastActivity = -1;
    private long quietSinceNs;

    StallWatch(Session session, HostPml host, Gate gate, Timer timer, Supplier<String> pending) {
        this.session = session;
        this.host = host;
        this.gate = gate;
        this.timer = timer;
        this.pending = pending;
        // Between hosts, a message may be in flight for as long as a host may be silent.
        this.quietNs = session.supervisor()
                        .network()
                        .filter(Network::spansHosts)
                        .map(network -> network.settings().get(Network.TIMEOUT).toNanos())
                        .orElse(0L)
                + QUIET_NS;
    }

    @Override
    public void run() {
        long activity = host.activity() + gate.calls();
        if (activity != lastActivity) {
            lastActivity = activity;
            quietSinceNs = timer.nowNs();
        } else if (timer.nowNs() - quietSinceNs > quietNs) {
            session.stalled(activity, pending);
        }
    }
}
