package vmpi.cluster;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import vmpi.job.JobFolder;
import vmpi.job.JobRecord;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Settings;
import vmpi.net.Connection;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.job.JobLogs;
import vmpi.vprotocol.job.Logs;
import vmpi.vprotocol.job.Standing;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.remote.LogClient;
import vmpi.vprotocol.remote.LogServer;

/**
 * A job's logs, spread over its hosts. Whatever needs all of them at once is done in the job's own folder, to which they
 * are brought and from which they are sent out again.
 */
public final class ClusterLogs implements Logs {
    private final Hosts hosts;
    private final Seating seating;
    private final Path folder;
    private final Runnable onMoved;
    private final Settings settings;
    private final Map<Integer, Standing> standings = new HashMap<>();
    /** The peers whose logs must exist, though their current processes may not have got far. */
    private final Set<Integer> withHistory = new HashSet<>();

    private boolean collected;
    /** How many peers an earlier run may have left logs of. */
    private int everPeers;

    /** {@code onMoved} is run whenever {@link #places} has changed, before anything is deleted from an old place. */
    public ClusterLogs(Hosts hosts, Seating seating, Path folder, Settings settings, Runnable onMoved) {
        this.hosts = hosts;
        this.seating = seating;
        this.folder = folder;
        this.settings = settings;
        this.onMoved = onMoved;
    }

    /**
     * Opens every host's folder, and returns each rank's share of half of the free disk, with room for the copies.
     *
     * @param earlier where the logs of a job that is being resumed are
     */
    public long open(JobRecord.@Nullable Places earlier) {
        long share = Long.MAX_VALUE;
        String named = settings.get(JobFolder.DIR);
        int most = hosts.all().stream()
                .mapToInt(host -> seating.peersOn(host).size())
                .max()
                .orElseThrow();
        for (Host host : hosts.all()) {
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
        if (earlier != null) {
            collectEarlier(earlier.hosts());
        }
        return share;
    }

    public JobRecord.Places places() {
        return new JobRecord.Places(
                peers().mapToObj(peer -> collected ? Host.HERE : hostOf(peer).name)
                        .toList(),
                hosts.all().stream()
                        .filter(host -> !host.isHere())
                        .collect(Collectors.toMap(host -> host.name, host -> host.logFolder)));
    }

    public void onEnded(int peer, Standing standing) {
        standings.put(peer, standing);
    }

    @Override
    public void grow(int peers) {
        everPeers = Math.max(everPeers, peers);
    }

    @Override
    public long calls(int peer) {
        return hosts.areMany() ? standing(peer).calls() : local().calls(peer);
    }

    @Override
    public long checkpoints(int peer) {
        return hosts.areMany() ? standing(peer).checkpoints() : local().checkpoints(peer);
    }

    /** No other host is asked, since it may have fallen silent. A replay finds any damage there for itself. */
    @Override
    public Optional<String> obstacle(IntPredicate crashed, IntPredicate initialized) {
        if (!hosts.areMany()) {
            return local().obstacle(crashed, initialized);
        }
        return peers().filter(crashed)
                .mapToObj(peer -> !standing(peer).exists() && (initialized.test(peer) || withHistory.contains(peer))
                        ? "rank " + peer + "'s log is missing, and no host has a whole copy"
                        : standing(peer).obstacle())
                .filter(obstacle -> !obstacle.isEmpty())
                .findFirst();
    }

    @Override
    public Optional<String> obstacleToResume() {
        Optional<String> obstacle = local().obstacleToResume();
        if (obstacle.isEmpty()) {
            distribute();
        }
        return obstacle;
    }

    @Override
    public boolean rewind(boolean tryCheckpoints) {
        boolean worthCollecting = tryCheckpoints && peers().allMatch(peer -> checkpoints(peer) > 0);
        if (worthCollecting && !collected) {
            peers().filter(peer -> !hostOf(peer).isHere()).forEach(peer -> fetch(peer, hostOf(peer), folder));
        }
        setCollected(true);
        boolean fromCheckpoints = local().rewind(worthCollecting);
        distribute();
        return fromCheckpoints;
    }

    /** Gives a lost host's ranks to others, with the copies of their logs. None of them may be started before. */
    public void evacuate(Host lost, IntUnaryOperator nextIncarnation) {
        Host keeper = lost.keeper;
        for (int peer : seating.peersOn(lost)) {
            standings.put(peer, Standing.NONE);
            seating.move(
                    peer,
                    keeper != null && adopt(peer, nextIncarnation.applyAsInt(peer), keeper)
                            ? passOn(peer, keeper)
                            : seating.roomiest(lost));
        }
        assignKeepers();
        onMoved.run();
    }

    /** Copies every rank's logs into another folder, or into the job's own. Returns the ranks whose logs are missing there. */
    public List<Integer> gather(Path into) {
        return peers().filter(
                        peer -> !(into.equals(folder) && hostOf(peer).isHere()) && !fetch(peer, hostOf(peer), into))
                .boxed()
                .toList();
    }

    public JobLogs logsIn(Path place) {
        return new JobLogs(() -> new FileDisk(place), Math.max(everPeers, seating.size()), LogLimits.of(settings));
    }

    private void collectEarlier(List<String> places) {
        for (int peer = 0; peer < seating.size(); peer++) {
            String name = places.get(peer);
            if (!name.equals(Host.HERE) && !fetch(peer, hosts.find(name).orElse(null), folder)) {
                throw new ConfigurationException(
                        "rank " + peer + "'s logs are on host " + name + ", which does not answer, and no other "
                                + "host has a copy. Resume once it is back; a job that is run with --gather can be resumed anywhere.");
            }
            standings.put(peer, local().standing(peer));
        }
        collected = true;
    }

    /** Takes a rank's logs from its host, or else their copy. Returns false if the host does not answer and there is no copy. */
    private boolean fetch(int peer, @Nullable Host host, Path into) {
        boolean answered = host != null && get(peer, host, false, into);
        for (Iterator<Host> others = hosts.all().iterator();
                others.hasNext() && !logsIn(into).standing(peer).exists(); ) {
            get(peer, others.next(), true, into);
        }
        return answered || logsIn(into).standing(peer).exists();
    }

    private boolean get(int peer, Host host, boolean copy, Path into) {
        logsIn(into).erase(peer);
        boolean done = call(host, client -> client.get(peer, copy, into));
        if (!done) {
            logsIn(into).erase(peer);
        }
        return done;
    }

    /** Sends each rank's logs from the job's folder to its host. */
    private void distribute() {
        withHistory.clear();
        for (int peer : IntStream.range(0, Math.max(everPeers, seating.size())).toArray()) {
            hosts.all().stream()
                    .filter(host -> !host.isHere())
                    .forEach(host -> call(host, client -> client.erase(peer)));
            logsIn(LogServer.copiesIn(folder)).erase(peer);
        }
        for (int peer : peers().toArray()) {
            standings.put(peer, local().standing(peer));
            if (standing(peer).exists()) {
                withHistory.add(peer);
            }
            while (!hostOf(peer).isHere() && !call(hostOf(peer), client -> client.put(peer, folder))) {
                seating.move(peer, seating.roomiest(hosts.here()));
            }
        }
        setCollected(false);
        peers().filter(peer -> !hostOf(peer).isHere()).forEach(local()::erase);
    }

    private boolean adopt(int peer, int incarnation, Host keeper) {
        return call(keeper, client -> standings.put(peer, client.adopt(peer, incarnation)));
    }

    /** Moves a rank's logs on from its keeper to the host with the most room, and returns where they are. */
    private Host passOn(int peer, Host keeper) {
        Host target = seating.roomiest(keeper);
        boolean moved = target != keeper
                && (keeper.isHere() || get(peer, keeper, false, folder))
                && (target.isHere() || call(target, client -> client.put(peer, folder)));
        Host place = moved ? target : keeper;
        if (moved) {
            call(keeper, client -> client.erase(peer));
        }
        if (!place.isHere()) {
            local().erase(peer);
        }
        return place;
    }

    private void assignKeepers() {
        if (settings.get(Seating.COPIES)) {
            seating.assignKeepers();
        }
    }

    private interface Call {
        void on(LogClient client) throws IOException;
    }

    /** A host that cannot serve its logs is given up. */
    private boolean call(Host host, Call call) {
        try {
            if (host.isUp()) {
                call.on(hosts.logsOf(host, settings));
                return true;
            }
        } catch (IOException e) {
            host.fail("its logs cannot be reached: " + Connection.reason(e));
        }
        return false;
    }

    private void setCollected(boolean value) {
        collected = value;
        onMoved.run();
    }

    private Standing standing(int peer) {
        return standings.getOrDefault(peer, Standing.NONE);
    }

    private JobLogs local() {
        return logsIn(folder);
    }

    private Host hostOf(int peer) {
        return seating.of(peer).host();
    }

    private IntStream peers() {
        return IntStream.range(0, seating.size());
    }
}
