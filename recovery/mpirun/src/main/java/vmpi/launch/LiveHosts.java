package vmpi.launch;

import java.util.List;
import org.agrona.CloseHelper;
import vmpi.cluster.ClusterHost;
import vmpi.cluster.HostAssignment;
import vmpi.cluster.Hosts;
import vmpi.control.Notice;
import vmpi.coordinator.JobHosts;
import vmpi.coordinator.Order;
import vmpi.job.JobSpec;
import vmpi.mca.Settings;
import vmpi.node.HostNode;
import vmpi.node.LocalNode;
import vmpi.rank.Ranks;

/** Carries the controller's orders to the hosts of a real job, and connects each new process's standard input. */
final class LiveHosts implements JobHosts {
    private final Hosts hosts;
    private final HostAssignment assignment;
    private final StandardInput input;

    LiveHosts(Hosts hosts, HostAssignment assignment, StandardInput input) {
        this.hosts = hosts;
        this.assignment = assignment;
        this.input = input;
    }

    @Override
    public void order(int peer, Order order) {
        HostNode node = hostOf(peer).node();
        node.order(order);
        if (order instanceof Order.Launch && input.isFor(peer)) {
            input.feed(node.input(peer));
        } else if (order instanceof Order.Launch) {
            CloseHelper.quietClose(node.input(peer));
        }
    }

    @Override
    public Place placeOf(int peer) {
        ClusterHost host = hostOf(peer);
        return new Place(
                host.name(),
                assignment.of(peer).index(),
                host.ready().session(),
                host.logFolder(),
                host.ready().processors());
    }

    @Override
    public String secretFor(Settings ofRank) {
        return hosts.areMany() || Ranks.mayUseNetwork(ofRank) ? hosts.secret().text() : "";
    }

    @Override
    public String describeHostOf(int peer) {
        return hostOf(peer).toString();
    }

    @Override
    public boolean areMany() {
        return hosts.areMany();
    }

    @Override
    public Notice.Layout layoutFor(int peer) {
        return assignment.layoutFor(peer);
    }

    @Override
    public Order.Bind bindingOf(int peer, Settings settings) {
        return assignment.bindingOf(peer, settings);
    }

    @Override
    public void checkSpawn(int parent, List<JobSpec.Program> programs) {
        if (hostOf(parent).isHere()) {
            programs.forEach(LocalNode::check);
        }
    }

    @Override
    public void placeChildOf(int parent) {
        assignment.addChildOf(parent);
    }

    @Override
    public boolean onCopied(int peer, String daemonAddress) {
        return assignment.onCopied(peer, daemonAddress);
    }

    @Override
    public void onUnreachable(int peer, String daemonAddress) {
        hosts.onUnreachable(hostOf(peer), daemonAddress);
    }

    private ClusterHost hostOf(int peer) {
        return assignment.of(peer).host();
    }
}
