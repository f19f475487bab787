package vmpi.coordinator;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import vmpi.control.Dialect;
import vmpi.control.Notice;
import vmpi.control.Report;
import vmpi.job.JobSpec;
import vmpi.job.RegistryChange;
import vmpi.mca.ConfigurationException;
import vmpi.name.NameService;
import vmpi.name.ProcessName;
import vmpi.output.OutputSettings;

/** What each peer runs and where it comes from, and the names that the peers have published. */
final class PeerPrograms {
    private record Peer(JobSpec.Program program, Notice.Descent descent) {}

    private final NameService names;
    private final JobHosts hosts;
    private final int cell;
    private final List<Peer> peers = new ArrayList<>();
    private final Map<Long, Integer> firstPeerByContext = new HashMap<>();
    private final Map<String, String> published = new HashMap<>();

    /** The changes to those names since the job last started from the top. */
    private final List<RegistryChange.Named> namings = new ArrayList<>();

    private final Consumer<RegistryChange> onChange;
    private int retiredBelow;

    /** Names the ranks of the first job. {@code onChange} is to keep each change for {@link #repeat}. */
    PeerPrograms(NameService names, JobHosts hosts, JobSpec job, Consumer<RegistryChange> onChange) {
        this.onChange = onChange;
        this.names = names;
        this.hosts = hosts;
        this.cell = names.createCell();
        add(job.programs(), new int[0], 0);
    }

    /** The order that starts a peer's current incarnation. */
    Order.Launch launch(int peer, JobSpec job, boolean isProtected) {
        Peer which = peers.get(peer);
        ProcessName name = names.name(peer);
        JobHosts.Place place = hosts.placeOf(peer);
        int first = which.descent.firstPeer();
        List<Integer> local = IntStream.range(first, first + which.descent.size())
                .filter(other -> hosts.placeOf(other).host().equals(place.host()))
                .boxed()
                .toList();
        Map<String, String> variables = new HashMap<>(which.program.exports());
        variables.putAll(
                variables(name.vpid(), which.descent.size(), local.indexOf(peer), place.index(), local.size()));
        return new Order.Launch(
                peer,
                name.toString(),
                names.incarnation(peer),
                which.program.command().toArray(String[]::new),
                which.program.workingFolder().toString(),
                variables,
                job.properties(),
                job.settings().get(Dialect.SETTING),
                hosts.bindingOf(peer, job.settings()),
                isProtected,
                // A replay may print other errors, so under protection only the console merges them.
                !isProtected && job.settings().get(OutputSettings.MERGE));
    }

    /** What Open MPI puts into a rank's environment. */
    private static Map<String, String> variables(int rank, int size, int localRank, int nodeRank, int localSize) {
        Map<String, String> variables = new HashMap<>();
        Map.of("RANK", rank, "SIZE", size, "LOCAL_RANK", localRank, "NODE_RANK", nodeRank, "LOCAL_SIZE", localSize)
                .forEach((suffix, value) -> variables.put("OMPI_COMM_WORLD_" + suffix, value.toString()));
        return variables;
    }

    int size() {
        return peers.size();
    }

    Notice.Descent descent(int peer) {
        return peers.get(peer).descent;
    }

    /** Whether the peer was spawned before the job last started from the top, and so never runs again. */
    boolean isRetired(int peer) {
        return peer < retiredBelow && names.name(peer).job() > 0;
    }

    Notice.Exchanged exchange(int peer, Report.Exchange request) {
        String previous = published.getOrDefault(request.key(), "");
        if (previous.equals(request.expected()) && !previous.equals(request.replacement())) {
            make(new RegistryChange.Named(peer, request.call(), request.key(), request.replacement()));
        }
        return new Notice.Exchanged(previous);
    }

    /** Names and places the processes of a new job, unless this request has been made before. */
    Notice.Spawned spawn(int peer, Report.Spawn request) {
        try {
            if (!firstPeerByContext.containsKey(request.context())) {
                make(new RegistryChange.Spawned(peer, request));
            }
            return new Notice.Spawned(requireNonNull(firstPeerByContext.get(request.context())), "");
        } catch (ConfigurationException | IllegalArgumentException e) {
            return new Notice.Spawned(0, String.valueOf(e.getMessage()));
        }
    }

    /** The whole job starts again: from checkpoints that have these calls behind them, by peer, or with none from the top. */
    void onJobRestarted(List<Long> calls) {
        if (!firstPeerByContext.isEmpty() || !namings.isEmpty()) {
            make(new RegistryChange.Rewound(calls));
        }
    }

    /** Makes a change that an earlier run of the job has made. */
    void repeat(RegistryChange change) {
        if (change instanceof RegistryChange.Spawned spawned) {
            firstPeerByContext.put(spawned.request().context(), add(spawned.request()));
        } else if (change instanceof RegistryChange.Named named) {
            namings.add(named);
            published.compute(named.key(), (key, old) -> named.value().isEmpty() ? null : named.value());
        } else {
            rewind(((RegistryChange.Rewound) change).calls());
        }
    }

    private void make(RegistryChange change) {
        repeat(change);
        onChange.accept(change);
    }

    /** Checkpoints that agree lie after every spawn, so only a start from the top undoes those. */
    private void rewind(List<Long> calls) {
        if (calls.isEmpty()) {
            firstPeerByContext.clear();
            retiredBelow = peers.size();
        }
        List<RegistryChange.Named> kept = namings.stream()
                .filter(named -> named.peer() < calls.size() && named.call() <= calls.get(named.peer()))
                .toList();
        namings.clear();
        published.clear();
        kept.forEach(this::repeat);
    }

    private int add(Report.Spawn request) {
        int parent = request.parents()[0];
        Map<String, String> exports = new HashMap<>(peers.get(parent).program.exports());
        exports.put("CLASSPATH", request.classPath());
        List<JobSpec.Program> programs = IntStream.range(0, request.commands().length)
                .mapToObj(i -> new JobSpec.Program(
                        List.of(request.commands()[i]),
                        request.counts()[i],
                        Path.of(request.workingFolder()).resolve(request.folders()[i]),
                        exports,
                        ""))
                .toList();
        hosts.checkSpawn(parent, programs);
        int first = add(programs, request.parents(), request.context());
        for (int child = first; child < peers.size(); child++) {
            hosts.placeChildOf(parent);
        }
        return first;
    }

    private int add(List<JobSpec.Program> programs, int[] parents, long context) {
        int size = programs.stream().mapToInt(JobSpec.Program::ranks).sum();
        int first = names.reserve(names.createJob(cell), size);
        for (int i = 0; i < programs.size(); i++) {
            peers.addAll(Collections.nCopies(
                    programs.get(i).ranks(),
                    new Peer(programs.get(i), new Notice.Descent(first, size, i, parents, context))));
        }
        return first;
    }
}
