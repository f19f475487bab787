package vmpi.cluster;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import vmpi.coordinator.Event;
import vmpi.coordinator.Order;
import vmpi.error.Surroundings;
import vmpi.error.SurroundingsException;
import vmpi.job.JobSpec;
import vmpi.mca.Settings;
import vmpi.net.Connection;
import vmpi.net.Interfaces;
import vmpi.net.Network;
import vmpi.net.Secret;
import vmpi.node.HostServer;
import vmpi.node.LocalNode;
import vmpi.node.Pace;
import vmpi.place.HostLists;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.remote.LogClient;

/** The hosts that have been started, the first of which is this one, and whether each still answers. */
public final class Hosts implements AutoCloseable {
    /** Time for which {@code mpirun} itself was held up does not count as a host's silence. */
    private static final long LONGEST_STEP_NS = TimeUnit.MILLISECONDS.toNanos(200);

    private static final long DISMISSAL_NS = TimeUnit.SECONDS.toNanos(2);
    private static final long DAEMON_EXIT_NS = TimeUnit.SECONDS.toNanos(10);

    private final LocalNode local = new LocalNode();
    private final List<ClusterHost> all = new CopyOnWriteArrayList<>();
    private final Settings settings;
    private final RemoteCommand command;
    private final LostFolders lostFolders;

    /** Those that get heartbeats, from the moment that they have started. */
    private final List<RemoteNode> nodes = new CopyOnWriteArrayList<>();

    private final Queue<String> complaints = new ConcurrentLinkedQueue<>();
    private final Duration timeout;
    private final HostTimeouts timeouts;

    /** What has kept this host from serving its logs. */
    private volatile @Nullable SurroundingsException ownFault;

    private volatile boolean suspended;

    private @Nullable Secret secret;
    private @Nullable HostServer server;
    private @Nullable ScheduledExecutorService heartbeats;
    private long polledNs = System.nanoTime();

    public Hosts(JobSpec spec, boolean countCores) throws IOException {
        this.settings = spec.settings();
        Map<String, Integer> ports = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        spec.programs()
                .forEach(program -> HostLists.ofText(program.hosts(), "the job's hosts")
                        .forEach(line -> ports.merge(line.host(), line.port(), Math::max)));
        this.timeout = settings.get(Network.TIMEOUT);
        this.timeouts = new HostTimeouts(all, timeout);
        this.command = RemoteCommand.choose(settings, ports);
        this.lostFolders = new LostFolders(command, timeout.multipliedBy(3));
        all.add(new ClusterHost(ClusterHost.HERE, local, local.describe(countCores)));
    }

    public Secret secret() {
        if (secret == null) {
            secret = Secret.draw();
        }
        return secret;
    }

    public boolean areMany() {
        return all.size() > 1;
    }

    public void await(Pace.Wait wait) throws IOException {
        local.await(wait);
    }

    /** Hands over each host's events. Returns whether more are likely to be waiting. */
    public boolean poll(BiConsumer<ClusterHost, Event> events, long nowNs) throws IOException {
        long elapsedNs = Math.min(LONGEST_STEP_NS, nowNs - polledNs);
        timeouts.onHeldUp(nowNs - polledNs);
        polledNs = nowNs;
        throwOwnFault();
        boolean busy = local.poll(event -> pass(here(), event, events), nowNs);
        for (ClusterHost host : all.subList(1, all.size())) {
            try {
                if (host.isUp() && host.node.poll(event -> pass(host, event, events), nowNs)) {
                    timeouts.onHeard(host);
                    busy = true;
                } else if (host.isUp()) {
                    timeouts.onSilent(host, elapsedNs);
                }
            } catch (IOException e) {
                timeouts.onClosed(host);
            }
        }
        timeouts.advance(elapsedNs);
        return busy;
    }

    /**
     * Shuts out each host that has failed, and hands it over with the reason. Throws {@link SurroundingsException} instead
     * if that would abandon logs which may still exist.
     */
    public void giveUpFailed(BiConsumer<ClusterHost, String> handler) {
        for (ClusterHost host : all) {
            String failure = host.failure;
            if (failure != null && !host.lost && !timeouts.awaitsKeeper(host)) {
                if (!timeouts.canBeSpared(host)) {
                    requireDead(host);
                    Optional.ofNullable(host.keeper)
                            .filter(keeper -> !keeper.answers())
                            .ifPresent(this::requireDead);
                }
                host.lost = true;
                nodes.remove(host.node);
                host.node.close();
                handler.accept(host, failure);
                lostFolders.add(host);
            }
        }
    }

    /** Hands over what the scheduler's commands have printed. */
    public void takeComplaints(Consumer<String> user) {
        for (String line; (line = complaints.poll()) != null; ) {
            user.accept(line);
        }
    }

    /** Removes, at the end of a job that has succeeded, what lost hosts still hold. Returns the folders that it could not. */
    public List<String> clearLostHosts() {
        return lostFolders.finish().stream()
                .map(host -> host.name + ":" + host.logFolder)
                .toList();
    }

    /** Whether several daemons have been told to stop, and none is left. That is how a scheduler ends a job. */
    public boolean areAllLeaving() {
        if (!areMany()) {
            return false;
        }
        List<ClusterHost> others =
                all.stream().filter(host -> !host.isHere() && host.isUp()).toList();
        return others.size() > 1 && others.stream().allMatch(host -> host.leaving);
    }

    void dismiss(ClusterHost host) {
        if (host.isUp() && host.node instanceof RemoteNode remote) {
            remote.order(new Order.Finish(false, 0));
            remote.awaitEnd(System.nanoTime() + DISMISSAL_NS);
            remote.close();
            nodes.remove(remote);
            host.fail("it has left");
            host.lost = true;
            host.hasLeft = true;
        }
    }

    /** Sets where the user is told that the job waits for the network. */
    public void tellThrough(Consumer<String> user) {
        timeouts.tellThrough(user);
    }

    /**
     * Call it before the job goes on without logs that a host has failed to hand over. Throws {@link SurroundingsException}
     * unless its daemon has died, and may wait a time-out to learn that.
     */
    void requireDead(ClusterHost host) {
        throwOwnFault();
        if (!host.died && !host.lost && host.node instanceof RemoteNode remote && remote.awaitClosing()) {
            timeouts.onClosed(host);
        }
        if (!host.died) {
            throw Surroundings.fault(
                    "host " + host + " has logs that no other host can supply, and "
                            + Objects.requireNonNullElse(host.failure, "they cannot be read"),
                    null);
        }
    }

    private void pass(ClusterHost host, Event event, BiConsumer<ClusterHost, Event> events) {
        throwOwnFault();
        host.mayHaveQuit |= event instanceof Event.Failed;
        host.leaving |= event instanceof Event.Leaving;
        events.accept(host, event);
    }

    private void throwOwnFault() {
        SurroundingsException fault = ownFault;
        if (fault != null) {
            throw fault;
        }
    }

    /** A rank on one host cannot reach the daemon at an address, though this host reaches both. One of the two is given up. */
    public void onUnreachable(ClusterHost reporter, String address) {
        all.stream()
                .filter(host -> host.address.equals(address) && timeouts.areBothHealthy(host, reporter))
                .forEach(other -> (other.isHere() ? reporter : other)
                        .fail("it has no connection with host " + (other.isHere() ? other : reporter)));
    }

    /** Has the daemons wait for this process, and then suspends it. */
    public void suspend() {
        suspended = true;
        remotes().forEach(node -> node.order(new Order.Suspend()));
        local.suspendThisProcess();
    }

    public void onContinued() {
        suspended = false;
    }

    /** Ends the daemons, each of which deletes its logs unless they are to be kept. */
    public void finish(boolean keepLogs, int peers) {
        long deadlineNs = System.nanoTime() + DAEMON_EXIT_NS;
        remotes().forEach(node -> node.order(new Order.Finish(keepLogs, peers)));
        remotes().forEach(node -> node.awaitEnd(deadlineNs));
    }

    @Override
    public void close() {
        if (heartbeats != null) {
            heartbeats.shutdownNow();
        }
        if (server != null) {
            server.close();
        }
        lostFolders.close();
        all.forEach(host -> host.node.close());
    }

    public ClusterHost here() {
        return all.get(0);
    }

    List<ClusterHost> all() {
        return all;
    }

    public Optional<ClusterHost> find(String name) {
        return all.stream().filter(host -> host.name.equals(name)).findFirst();
    }

    /** Starts daemons side by side. Returns why each that has not started has failed. */
    public Map<String, String> start(Collection<String> names) {
        List<String> wanted =
                names.stream().filter(name -> find(name).isEmpty()).toList();
        Map<String, String> failures = new LinkedHashMap<>();
        if (wanted.isEmpty()) {
            return failures;
        }
        startHeartbeats();
        new DaemonStarter(command, settings, secret(), local.selector(), complaints::add)
                .startAll(wanted, started -> nodes.add(started.node()))
                .forEach((name, start) -> {
                    try {
                        DaemonStarter.Started started = start.join();
                        ClusterHost host = new ClusterHost(name, started.node(), started.ready());
                        host.address = started.address();
                        all.add(host);
                    } catch (CompletionException e) {
                        if (!(e.getCause() instanceof UncheckedIOException failure)) {
                            throw e;
                        }
                        failures.put(name, Connection.reason(requireNonNull(failure.getCause())));
                    }
                });
        return failures;
    }

    /** Opens a host's folder for logs, and returns how much room it has. */
    long protect(ClusterHost host, String folder, boolean reuse, Settings given) throws IOException {
        if (host.node instanceof RemoteNode remote) {
            remote.order(new Order.Protect(folder, reuse, given.asMap()));
            Event.Protected opened = remote.await(Event.Protected.class);
            host.logFolder = opened.folder();
            return opened.freeBytes();
        }
        host.logFolder = folder;
        if (areMany()) {
            serveOwnLogs(given);
        }
        return Path.of(folder).toFile().getUsableSpace();
    }

    LogClient logsOf(ClusterHost host, Settings given) throws IOException {
        if (host.isHere() && server == null) {
            serveOwnLogs(given);
        }
        return new LogClient(host.address, secret(), timeout.multipliedBy(2), LogLimits.of(given));
    }

    private void serveOwnLogs(Settings given) throws IOException {
        server = new HostServer(Interfaces.select(settings, areMany()), secret(), Connection::close);
        server.serve(Path.of(here().logFolder), given, local, fault -> ownFault = fault);
        here().address = server.address();
    }

    private void startHeartbeats() {
        if (heartbeats == null) {
            // Heartbeats have their own thread, since the main one may be held up by its output for any time.
            long beatMs = Math.max(1, timeout.toMillis() / 2);
            heartbeats = Executors.newSingleThreadScheduledExecutor();
            var unused = heartbeats.scheduleWithFixedDelay(
                    () -> nodes.forEach(each -> each.order(suspended ? new Order.Suspend() : new Order.Alive())),
                    beatMs,
                    beatMs,
                    TimeUnit.MILLISECONDS);
        }
    }

    private Stream<RemoteNode> remotes() {
        return all.stream().filter(host -> host.isUp() && !host.isHere()).map(host -> (RemoteNode) host.node);
    }
}
