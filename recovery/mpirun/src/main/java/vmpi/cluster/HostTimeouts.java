package vmpi.cluster;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import vmpi.error.Surroundings;
import vmpi.net.Network;
import vmpi.node.Daemon;

/**
 * Decides when a host that does not answer is given up. Silence is no proof that its logs are gone: it may be
 * {@code mpirun} that is cut off. So a silent host is given up only if its ranks can go on from their copies. Otherwise the
 * job waits for as long as the daemons do, and then stops as it is.
 */
final class HostTimeouts {
    private final List<ClusterHost> hosts;
    private final long timeoutNs;
    private Consumer<String> user = text -> {};

    /** How much longer no host is given up after an outage. TCP connections come back one by one, later after a longer outage. */
    private long graceNs;

    private boolean waiting;

    /** {@code hosts} may grow. */
    HostTimeouts(List<ClusterHost> hosts, Duration timeout) {
        this.hosts = hosts;
        this.timeoutNs = timeout.toNanos();
    }

    void tellThrough(Consumer<String> user) {
        this.user = user;
    }

    void onHeard(ClusterHost host) {
        if (isOverdue(host) || (waiting && host.quiet)) {
            graceNs = Math.max(graceNs, host.silentNs + timeoutNs);
        }
        host.silentNs = 0;
        host.quiet = false;
    }

    void onSilent(ClusterHost host, long elapsedNs) {
        host.silentNs += elapsedNs;
        host.quiet = host.silentNs > timeoutNs / 2;
    }

    /** The connection to its daemon has ended. After a silence, the daemon may have quit because it timed out. */
    void onClosed(ClusterHost host) {
        host.died = !host.mayHaveQuit && !isOverdue(host);
        host.fail("its daemon is gone");
    }

    /** {@code mpirun} has not run for this long. */
    void onHeldUp(long pauseNs) {
        if (pauseNs / timeoutNs >= Daemon.MAX_SILENT_TIMEOUTS - 1) {
            hosts.forEach(host -> host.mayHaveQuit = true);
        }
    }

    /** Whether {@code mpirun} reaches both hosts and has seen no recent outage, so that a failure between them is theirs. */
    boolean areBothHealthy(ClusterHost one, ClusterHost other) {
        return one.answers() && other.answers() && graceNs == 0;
    }

    /** Marks the silent hosts as failed, if the job can do without them. Throws once the job has waited too long for the network. */
    void advance(long elapsedNs) {
        graceNs = Math.max(0, graceNs - elapsedNs);
        if (waiting || anyIsOverdue()) {
            handleOverdue(hosts.stream()
                    .filter(host -> host.isUp() && isOverdue(host))
                    .toList());
        }
    }

    /** Whether giving it up erases nothing that may still exist. */
    boolean canBeSpared(ClusterHost host) {
        ClusterHost keeper = host.keeper;
        if (host.logFolder.isEmpty() || host.peers.isEmpty()) {
            return true;
        } else if (host.died) {
            return keeper == null || keeper.answers() || keeper.died;
        }
        return keeper != null && keeper.answers() && host.copied.containsAll(host.peers);
    }

    /** Whether a host that has failed must wait to be given up, since the keeper of its copies may yet answer. */
    boolean awaitsKeeper(ClusterHost host) {
        return host.keeper != null && host.keeper.isUp() && host.keeper.quiet;
    }

    private boolean anyIsOverdue() {
        for (ClusterHost host : hosts) {
            if (host.isUp() && isOverdue(host)) {
                return true;
            }
        }
        return false;
    }

    private void handleOverdue(List<ClusterHost> overdue) {
        boolean needed = hosts.stream().anyMatch(host -> !host.lost && !host.answers() && !canBeSpared(host));
        if (overdue.isEmpty()) {
            if (hosts.stream().allMatch(host -> host.isUp() || host.lost)) {
                user.accept("no host is silent any more; the job goes on.");
            }
            waiting = false;
        } else if (needed) {
            keepWaiting(overdue);
        } else if (graceNs == 0) {
            overdue.stream()
                    .filter(this::wasKeeperHeardSince)
                    .forEach(host -> host.fail("it has been silent for " + Network.TIMEOUT.name()));
        }
    }

    /** An outage may reach the keeper a little later. */
    private boolean wasKeeperHeardSince(ClusterHost host) {
        return host.keeper == null || host.peers.isEmpty() || host.keeper.silentNs < host.silentNs - timeoutNs;
    }

    private void keepWaiting(List<ClusterHost> overdue) {
        String names = hosts.stream()
                .filter(host -> host.isUp() && host.quiet)
                .map(host -> "host " + host)
                .collect(Collectors.joining(", "));
        String limit = Daemon.MAX_SILENT_TIMEOUTS + " times " + Network.TIMEOUT.name();
        if (overdue.stream().anyMatch(host -> host.silentNs / timeoutNs >= Daemon.MAX_SILENT_TIMEOUTS)) {
            throw Surroundings.fault("nothing has been heard from " + names + " for " + limit, null);
        } else if (!waiting) {
            waiting = true;
            user.accept("nothing is heard from " + names + ", and the hosts that answer do not have all the logs. "
                    + "Waiting for the network, for up to " + limit + ".");
        }
    }

    private boolean isOverdue(ClusterHost host) {
        return host.silentNs > timeoutNs;
    }
}
