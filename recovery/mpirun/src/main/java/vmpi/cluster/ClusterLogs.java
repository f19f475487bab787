package vmpi.cluster;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import vmpi.error.Surroundings;
import vmpi.job.JobFolder;
import vmpi.job.JobRecord;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Settings;
import vmpi.net.Connection;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.job.JobLogs;
import vmpi.vprotocol.job.LoggedProgress;
import vmpi.vprotocol.job.Logs;
import vmpi.vprotocol.job.RankFolders;
import vmpi.vprotocol.job.Restarts;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.remote.LogParts;
import vmpi.vprotocol.remote.LogServer;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.DiskFullException;
import vmpi.vprotocol.undo.CannotUndoException;
import vmpi.vprotocol.undo.FailureText;
import vmpi.vprotocol.undo.FilesByHost;
import vmpi.vprotocol.undo.HostFiles;

/**
 * A job's logs, spread over its hosts. Whatever needs all of them at once is done in the job's own folder, to which they
 * are brought and from which they are sent out again.
 */
public final class ClusterLogs implements Logs {
    /** One rank's logs, wherever they are. */
    public interface Source {
        /** Brings one of the {@link LogParts} into a folder that has none of the rank's logs. */
        void fetch(long part, Path into) throws IOException;
    }

    private final Hosts hosts;
    private final Evacuation evacuation;
    private @Nullable Reserve reserve;

    /** How many ranks the job has begun with. */
    private int worldSize;

    private final LogTransfers transfers;
    private final HostAssignment assignment;
    private final Path folder;
    private final Runnable onMoved;
    private final Runnable onBackToStart;
    private final Consumer<String> tell;
    private final Settings settings;
    private final Map<Integer, LoggedProgress> progress = new HashMap<>();
    /** The peers whose logs must exist, though their current processes may not have got far. */
    private final Set<Integer> withHistory = new HashSet<>();

    /** Where the peers of a job that is being resumed have run, if not on their present hosts. */
    private final Map<Integer, ClusterHost> earlierHosts = new HashMap<>();

    /** The peers that have run while a disk was full. */
    private final Set<Integer> unprotected = new TreeSet<>();

    private boolean collected;

    /** How many peers an earlier run may have left logs of. */
    private int everPeers;

    /**
     * @param onMoved is run whenever {@link #places} has changed, before anything is deleted from an old place
     * @param onBackToStart is run before a restart that goes back to where the undo logs begin
     */
    public ClusterLogs(
            Hosts hosts,
            HostAssignment assignment,
            Path folder,
            Settings settings,
            Runnable onMoved,
            Runnable onBackToStart,
            Consumer<String> tell) {
        this.tell = tell;
        this.onBackToStart = onBackToStart;
        this.hosts = hosts;
        this.transfers = new LogTransfers(hosts, settings, this::logsIn);
        this.assignment = assignment;
        this.folder = folder;
        this.settings = settings;
        this.onMoved = onMoved;
        this.evacuation = new Evacuation(hosts, assignment, transfers, folder, progress::put, () -> {
            assignKeepers();
            onMoved.run();
        });
    }

    /**
     * Opens every host's folder, and returns each rank's share of half of the free disk, with room for the copies.
     *
     * @param earlier where the logs of a job that is being resumed are
     */
    public long open(JobRecord.@Nullable Places earlier, int ranks, @Nullable Reserve kept) {
        worldSize = ranks;
        reserve = kept;
        transfers.agreed = earlier == null ? Map.of() : earlier.agreed();
        long share = Long.MAX_VALUE;
        String named = settings.get(JobFolder.DIR);
        int most = hosts.all().stream()
                .mapToInt(host -> assignment.peersOn(host).size())
                .max()
                .orElseThrow();
        for (ClusterHost host : hosts.all()) {
            String usual = named.isEmpty()
                    ? ""
                    : Path.of(named)
                            .toAbsolutePath()
                            .normalize()
                            .resolve("host-" + host.name)
                            .toString();
            String path = host.isHere()
                    ? folder.toString()
                    : earlier == null ? usual : earlier.folders().getOrDefault(host.name, usual);
            try {
                long free = hosts.protect(host, path, earlier != null, settings);
                share = host.max == 0 ? share : Math.min(share, free / (hosts.areMany() ? 4 : 2) / most);
            } catch (IOException e) {
                throw new ConfigurationException("host " + host + " cannot keep logs: " + Connection.reason(e) + ".");
            }
        }
        assignKeepers();
        try {
            if (earlier != null) {
                collectEarlier(earlier.hosts());
            }
        } catch (DiskFullException e) {
            throw Surroundings.fault("there is no room to collect the ranks' logs", e);
        }
        return share;
    }

    public JobRecord.Places places() {
        return new JobRecord.Places(
                peers().mapToObj(peer -> collected ? ClusterHost.HERE : hostOf(peer).name)
                        .toList(),
                hosts.all().stream()
                        .filter(host -> !host.isHere() && !host.hasLeft)
                        .collect(Collectors.toMap(host -> host.name, host -> host.logFolder)),
                transfers.agreed);
    }

    /** By peer, its checkpoint in the last complete round. */
    public void onAgreed(Map<Integer, Long> checkpoints) {
        if (hosts.areMany()) {
            transfers.agreed = checkpoints;
            onMoved.run();
        }
    }

    public void onEnded(int peer, LoggedProgress logged) {
        progress.put(peer, logged);
    }

    @Override
    public void grow(int peers) {
        everPeers = Math.max(everPeers, peers);
    }

    @Override
    public long calls(int peer) {
        return hosts.areMany() ? progressOf(peer).calls() : local().calls(peer);
    }

    @Override
    public long checkpoints(int peer) {
        return hosts.areMany() ? progressOf(peer).checkpoints() : local().checkpoints(peer);
    }

    /** No other host is asked, since it may have fallen silent. A replay finds any damage there for itself. */
    @Override
    public Optional<String> obstacle(IntPredicate crashed, IntPredicate initialized) {
        if (!hosts.areMany()) {
            return local().obstacle(crashed, initialized);
        }
        return peers().filter(crashed)
                .mapToObj(peer -> !progressOf(peer).exists() && (initialized.test(peer) || withHistory.contains(peer))
                        ? "rank " + peer + "'s log is missing, and no host has a whole copy"
                        : progressOf(peer).obstacle())
                .filter(obstacle -> !obstacle.isEmpty())
                .findFirst();
    }

    @Override
    public Optional<String> obstacleToResume() {
        Optional<String> obstacle = restarts().obstacleToResume().or(local()::obstacleToResume);
        if (obstacle.isEmpty()) {
            distribute();
        }
        return obstacle;
    }

    @Override
    public boolean needsReserve() {
        return reserve != null
                && IntStream.range(0, worldSize)
                        .anyMatch(peer -> !progressOf(peer).exists());
    }

    @Override
    public void onUnprotected(int peer) {
        unprotected.add(peer);
    }

    @Override
    public boolean rewind(boolean tryCheckpoints) {
        boolean saved = peers().allMatch(peer -> checkpoints(peer) > 0);
        boolean replayable = peers().mapToObj(peer -> hosts.areMany() ? progressOf(peer) : local().progressOf(peer))
                .allMatch(logged -> logged.obstacle().isEmpty());
        boolean worthKeeping =
                (saved || replayable) && JobFolder.dynamicPeers(folder).isEmpty();
        boolean whole = collect(worthKeeping || saved || Restarts.existIn(folder), saved);
        try {
            Restarts restarts = restarts();
            unprotected.forEach(restarts::assumeChangesIfUnlogged);
            unprotected.clear();
            boolean fromReserve = loadReserve(restarts, tryCheckpoints, saved);
            boolean fromCheckpoints = restarts.rewind(
                    tryCheckpoints && (saved || fromReserve),
                    worthKeeping && whole && !fromReserve,
                    (checkpoints, toTheStart) -> {
                        if (reserve != null) {
                            reserve.beforeRestart(checkpoints);
                        }
                        if (toTheStart) {
                            onBackToStart.run();
                        }
                        setCollected(true);
                    });
            distribute();
            return fromCheckpoints;
        } catch (CannotUndoException e) {
            dropFetched();
            throw e;
        }
    }

    /** Returns whether it has replaced the logs in the job's folder. */
    private boolean loadReserve(Restarts restarts, boolean tryCheckpoints, boolean saved) {
        Reserve kept = reserve;
        try {
            boolean hasCheckpoints = kept != null && kept.hasCheckpoints();
            boolean lacksLogs = IntStream.range(0, worldSize)
                    .anyMatch(peer -> !local().progressOf(peer).exists());
            if (kept == null
                    || !(lacksLogs || (tryCheckpoints && hasCheckpoints && !(saved && restarts.hasCheckpoints())))) {
                return false;
            }
            setCollected(true);
            earlierHosts.clear();
            kept.load(() -> tryCheckpoints && restarts.hasCheckpoints());
            return true;
        } catch (IOException | DiskFullException | DamagedLogException e) {
            throw new CannotUndoException("the job cannot go on from what it has gathered: " + FailureText.of(e)
                    + ". Remove the cause, and resume it.");
        }
    }

    /** Empties the job's folder of logs, and has every host forget what the ranks have changed. */
    public void eraseAll() throws IOException {
        restarts().dropAll();
        IntStream.range(0, Math.max(everPeers, assignment.size())).forEach(local()::erase);
    }

    /** For work on logs in another folder, which any thread may do. */
    public Restarts restartsIn(Path place) {
        return new Restarts(logsIn(place), place, filesByHost(), text -> {});
    }

    /** By peer, where its logs are now. Any thread may use those. */
    public List<Source> sources() throws IOException {
        List<Source> sources = new ArrayList<>();
        for (int peer : peers().toArray()) {
            sources.add(transfers.sourceOf(peer, hostOf(peer)));
        }
        return sources;
    }

    /** For work on the logs in the job's folder, and on the files of every host. */
    public Restarts restarts() {
        return new Restarts(local(), folder, filesByHost(), tell);
    }

    /** As {@link Restarts#putBack}. The logs stay in the job's folder. */
    public boolean putBack() throws IOException {
        collect(true, true);
        setCollected(true);
        boolean done = restarts().putBack();
        peers().forEach(peer -> progress.put(peer, local().progressOf(peer)));
        return done;
    }

    /** Asks a running rank's host how far it has got. */
    public void refresh(int peer) throws IOException {
        if (hosts.areMany()) {
            progress.put(peer, hosts.logsOf(hostOf(peer), settings).progressOf(peer));
        }
    }

    public long allCalls() {
        return peers().mapToLong(this::calls).sum();
    }

    /** Gives a lost host's ranks to others, with the copies of their logs. None of them may be started before. */
    public void evacuate(ClusterHost lost, IntUnaryOperator nextIncarnation) {
        evacuation.moveWithCopies(assignment.peersOn(lost), lost, nextIncarnation);
        dropFetched();
    }

    /** Gives one rank of a host that is leaving to another. The copy is far smaller than the logs, but serves only a rank that starts again. */
    public void relocate(int peer, OptionalInt nextIncarnation) {
        ClusterHost host = hostOf(peer);
        if (nextIncarnation.isPresent()
                && host.keeper != null
                && host.keeper.answers()
                && host.copied.contains(peer)
                && progressOf(peer).obstacle().isEmpty()) {
            evacuation.moveWithCopies(List.of(peer), host, any -> nextIncarnation.getAsInt());
        } else {
            evacuation.moveWithLogs(peer, host);
        }
        dropFetched();
    }

    /** Ends the daemon of a host that no rank is left on. The old files that it has kept for an undo come here. */
    public void dismiss(ClusterHost host) {
        transfers.call(host, client -> client.hostFiles(host.name).gatherKept(folder));
        hosts.dismiss(host);
        assignKeepers();
        onMoved.run();
    }

    /** Brings the old files that the ranks have kept into a folder. */
    public void gatherKept(Path into) throws IOException {
        for (HostFiles files : filesByHost().all()) {
            files.gatherKept(into);
        }
    }

    /** Copies a rank's logs into a folder on this host, which may be the job's own. Returns false if they are lost. */
    public boolean gather(int peer, Path into) throws IOException {
        ClusterHost host = collected ? hosts.here() : hostOf(peer);
        if (!host.isHere()) {
            transfers.fetch(peer, host, false, into);
        } else if (!into.equals(folder)) {
            RankFolders.duplicate(folder, into, peer, true);
        }
        return peer >= worldSize || logsIn(into).progressOf(peer).exists();
    }

    public JobLogs logsIn(Path place) {
        return new JobLogs(() -> new FileDisk(place), Math.max(everPeers, assignment.size()), LogLimits.of(settings));
    }

    private void collectEarlier(List<String> places) {
        for (int peer = 0; peer < assignment.size(); peer++) {
            String name = peer < places.size() ? places.get(peer) : ClusterHost.HERE;
            if (!name.equals(ClusterHost.HERE)
                    && !transfers.fetch(peer, hosts.find(name).orElse(null), false, folder)
                    && reserve == null) {
                throw new ConfigurationException(
                        "rank " + peer + "'s logs are on host " + name + ", which does not answer, and no other "
                                + "host has a copy. Resume once it is back; a job that is run with --gather can be resumed anywhere.");
            }
            progress.put(peer, local().progressOf(peer));
            int earlier = peer;
            hosts.find(name).filter(host -> !host.isHere()).ifPresent(host -> earlierHosts.put(earlier, host));
        }
        collected = true;
    }

    /**
     * Brings the ranks' logs into the job's folder, or at least their undo logs. Returns whether it has brought all.
     *
     * @param needed whether the job must stop if there is no room for all
     */
    private boolean collect(boolean wanted, boolean needed) {
        try {
            for (int peer : collected ? new int[0] : peers().toArray()) {
                if (!hostOf(peer).isHere() && !transfers.fetch(peer, hostOf(peer), !wanted, folder)) {
                    hosts.requireDead(hostOf(peer));
                }
            }
            return wanted;
        } catch (DiskFullException e) {
            dropFetched();
            if (needed || !wanted) {
                throw new CannotUndoException("there is no room to collect the ranks' logs (" + e.getMessage()
                        + "). They are still on their hosts. Make room, and resume the job.");
            }
            tell.accept(
                    "there is no room to set the old logs aside (" + e.getMessage() + "), so the restart is final.");
            return collect(false, false);
        }
    }

    /** Removes from the job's folder the logs whose place is elsewhere. */
    private void dropFetched() {
        peers().filter(peer -> !collected && !hostOf(peer).isHere()).forEach(local()::erase);
    }

    /** A rank's changes are undone where it has run, if that host is still there. */
    private FilesByHost filesByHost() {
        Map<ClusterHost, HostFiles> byHost = transfers.filesByHost(folder);
        HostFiles here = requireNonNull(byHost.get(hosts.here()));
        return new FilesByHost(
                List.copyOf(byHost.values()),
                peer -> peer < assignment.size()
                        ? byHost.getOrDefault(earlierHosts.getOrDefault(peer, hostOf(peer)), here)
                        : here);
    }

    /** Sends each rank's logs from the job's folder to its host. */
    private void distribute() {
        withHistory.clear();
        transfers.agreed = Map.of();
        earlierHosts.clear();
        assignment.forgetCopies();
        for (int peer :
                IntStream.range(0, Math.max(everPeers, assignment.size())).toArray()) {
            hosts.all().stream()
                    .filter(host -> !host.isHere())
                    .forEach(host -> transfers.call(host, client -> client.erase(peer)));
            logsIn(LogServer.copiesIn(folder)).erase(peer);
        }
        for (int peer : peers().toArray()) {
            progress.put(peer, local().progressOf(peer));
            if (progressOf(peer).exists()) {
                withHistory.add(peer);
            }
            while (!hostOf(peer).isHere() && !transfers.call(hostOf(peer), client -> client.put(peer, folder))) {
                assignment.move(peer, assignment.withMostRoom(hosts.here()));
            }
        }
        setCollected(false);
        dropFetched();
    }

    private void assignKeepers() {
        if (settings.get(HostAssignment.COPIES)) {
            assignment.assignKeepers();
        }
    }

    private void setCollected(boolean value) {
        collected = value;
        onMoved.run();
    }

    private LoggedProgress progressOf(int peer) {
        return progress.getOrDefault(peer, LoggedProgress.NONE);
    }

    private JobLogs local() {
        return logsIn(folder);
    }

    private ClusterHost hostOf(int peer) {
        return assignment.of(peer).host();
    }

    public IntStream peers() {
        return IntStream.range(0, assignment.size());
    }
}
