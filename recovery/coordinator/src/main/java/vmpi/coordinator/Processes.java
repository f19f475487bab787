package vmpi.coordinator;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import vmpi.control.Notice;

/** Which peers have a process just now. Every order passes through here, so none goes to a process that is not there. */
final class Processes {
    /** The exit status after SIGKILL. */
    static final int KILLED = 128 + 9;

    private final JobHosts hosts;
    private final Queue<Integer> waiting = new ArrayDeque<>();
    private final Set<Integer> running = new TreeSet<>();
    private final Set<Integer> connected = new TreeSet<>();

    Processes(JobHosts hosts) {
        this.hosts = hosts;
    }

    /** The launch waits until the events at hand have been handled, since one of those may end the job or move the peer. */
    void launchSoon(int peer) {
        waiting.add(peer);
    }

    boolean hasWaiting() {
        return !waiting.isEmpty();
    }

    int takeWaiting() {
        return waiting.remove();
    }

    void launch(Order.Launch launch) {
        running.add(launch.peer());
        hosts.order(launch.peer(), launch);
    }

    /** Kills a process with all that it has started, at once. */
    void kill(int peer) {
        order(peer, new Order.Kill(peer));
    }

    /** Gives a process a moment, then asks it to end, and then kills it. */
    void terminate(int peer) {
        order(peer, new Order.Terminate(peer));
    }

    void signalAll(String name) {
        running.forEach(peer -> order(peer, new Order.Signal(peer, name)));
    }

    /** Sends a notice, if the peer's JVM is connected. */
    void notify(int peer, Notice notice) {
        if (connected.contains(peer)) {
            order(peer, new Order.Notify(peer, notice));
        }
    }

    void broadcast(Notice notice) {
        connected.forEach(peer -> notify(peer, notice));
    }

    /** Tells every peer where the others are now. */
    void announceLayout() {
        connected.forEach(peer -> notify(peer, hosts.layoutFor(peer)));
    }

    Set<Integer> connected() {
        return new TreeSet<>(connected);
    }

    boolean isRunning(int peer) {
        return running.contains(peer);
    }

    List<Integer> runningOn(String host) {
        return running.stream()
                .filter(peer -> hosts.placeOf(peer).host().equals(host))
                .toList();
    }

    void onConnected(int peer) {
        connected.add(peer);
    }

    void onDisconnected(int peer) {
        connected.remove(peer);
    }

    void onEnded(int peer) {
        connected.remove(peer);
        running.remove(peer);
    }

    private void order(int peer, Order order) {
        if (running.contains(peer)) {
            hosts.order(peer, order);
        }
    }
}
