package vmpi.launch;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import vmpi.control.Notice;
import vmpi.control.Report;
import vmpi.job.JobSpec;
import vmpi.mca.ConfigurationException;
import vmpi.name.NameService;

/** What each peer runs and where it comes from, and the names that the peers have published. */
final class Population {
    private record Peer(RankCommand command, Notice.Descent descent) {}

    private final NameService names;
    private final int cell;
    private final List<Peer> peers = new ArrayList<>();
    private final Map<Long, Integer> firstPeerByContext = new HashMap<>();
    private final Map<String, String> published = new HashMap<>();

    /** Names the ranks of the first job. */
    Population(NameService names, RankCommand command, int ranks) {
        this.names = names;
        this.cell = names.createCell();
        names.reserve(names.createJob(cell), ranks);
        peers.addAll(Collections.nCopies(ranks, new Peer(command, new Notice.Descent(0, ranks, 0, new int[0], 0))));
    }

    RankCommand command(int peer) {
        return peers.get(peer).command;
    }

    Notice.Descent descent(int peer) {
        return peers.get(peer).descent;
    }

    Notice.Exchanged exchange(Report.Exchange request) {
        String previous = published.getOrDefault(request.key(), "");
        if (previous.equals(request.expected())) {
            published.compute(
                    request.key(), (key, old) -> request.replacement().isEmpty() ? null : request.replacement());
        }
        return new Notice.Exchanged(previous);
    }

    /** Names the processes of a new job, unless this request has been made before. They get the settings of {@code job}. */
    Notice.Spawned spawn(Report.Spawn request, JobSpec job) {
        try {
            return new Notice.Spawned(
                    firstPeerByContext.computeIfAbsent(request.context(), key -> add(request, job)), "");
        } catch (ConfigurationException | IllegalArgumentException e) {
            return new Notice.Spawned(0, String.valueOf(e.getMessage()));
        }
    }

    /** The whole job starts again, and will spawn and publish anew. */
    void forget() {
        firstPeerByContext.clear();
        published.clear();
    }

    private int add(Report.Spawn request, JobSpec job) {
        int size = Arrays.stream(request.counts()).sum();
        int first = names.size();
        Map<String, String> exports = new HashMap<>(job.exports());
        exports.put(JavaLine.CLASSPATH, request.classPath());
        List<Peer> children = new ArrayList<>();
        for (int program = 0; program < request.commands().length; program++) {
            RankCommand command = new RankCommand(new JobSpec(
                    List.of(request.commands()[program]),
                    size,
                    Path.of(request.workingFolder()).resolve(request.folders()[program]),
                    exports,
                    job.properties(),
                    job.settings(),
                    job.tagOutput()));
            Notice.Descent descent = new Notice.Descent(first, size, program, request.parents(), request.context());
            children.addAll(Collections.nCopies(request.counts()[program], new Peer(command, descent)));
        }
        names.reserve(names.createJob(cell), size);
        peers.addAll(children);
        return first;
    }
}
