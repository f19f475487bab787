package vmpi.vprotocol.undo;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agrona.CloseHelper;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.store.Geometry;

/** The ranks of a job, whose logs are on disk and whose files are anywhere. */
final class TestJob implements AutoCloseable {
    static final LogLimits LIMITS = new LogLimits(1 << 20, new Geometry(64 << 10, 4 << 20), 8);

    /** The folder of the program's files. */
    final Path work;

    final Path logs;
    final Path jobFolder;

    private final TestRank[] ranks;
    private long skippedNs;

    /** @param root holds the program's files, and the links to old ones */
    TestJob(Path logs, Path root, int ranks) throws IOException {
        this.logs = logs;
        this.work = Files.createDirectories(root.resolve("work")).toRealPath();
        this.jobFolder = Files.createDirectories(root.resolve("job"));
        this.ranks = new TestRank[ranks];
    }

    static FileSystem memory() {
        return Jimfs.newFileSystem(Configuration.unix().toBuilder()
                .setAttributeViews("basic", "owner", "posix", "unix")
                .build());
    }

    /** Its process, which is started if there is none. */
    TestRank rank(int rank) {
        if (ranks[rank] == null) {
            ranks[rank] = new TestRank(logs, rank, LIMITS, this::nowNs, jobFolder);
        }
        return ranks[rank];
    }

    void kill(int rank) {
        CloseHelper.close(ranks[rank]);
        ranks[rank] = null;
    }

    long nowNs() {
        return LocalHostFiles.epochNs() + skippedNs;
    }

    void passTime() {
        skippedNs += TimeUnit.SECONDS.toNanos(1);
    }

    Path file(String name) {
        return work.resolve(name);
    }

    /** Every rank saves a checkpoint. */
    List<byte[]> save() {
        return IntStream.range(0, ranks.length)
                .mapToObj(rank -> rank(rank).undo.mark())
                .toList();
    }

    void release(List<byte[]> marks) {
        IntStream.range(0, ranks.length).forEach(rank -> rank(rank).undo.release(marks.get(rank)));
    }

    FilesByHost filesByHost() {
        return FilesByHost.local(jobFolder, this::nowNs);
    }

    /** Kills every rank, and reads the undo logs. */
    <T> T ask(Question<T> question) throws IOException {
        close();
        try (FileDisk disk = new FileDisk(logs)) {
            return question.of(new JobChanges(disk, jobFolder, ranks.length, filesByHost()));
        }
    }

    /** Undoes the files back to checkpoints, or with no marks to the top. Returns why that has been refused, or "". */
    String undo(List<byte[]> marks) throws IOException {
        return ask(changes -> {
            List<Long> point = marks.isEmpty()
                    ? changes.top()
                    : marks.stream().map(JobChanges::intervalOf).toList();
            Optional<String> obstacle = changes.obstacle(point);
            for (Plan plan : obstacle.isEmpty() ? changes.plan(point) : List.<Plan>of()) {
                obstacle = plan.hostFiles().check(plan.targets(), HostFiles.NO_UNDO);
                if (obstacle.isEmpty()) {
                    plan.carryOut();
                    changes.rewind(point, LIMITS);
                }
            }
            return obstacle.orElse("");
        });
    }

    /** All that the program can see of its files, by name. */
    Map<String, String> tree() throws IOException {
        Map<String, String> tree = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(work)) {
            for (Path path : paths.skip(1).toList()) {
                PathState state = PathState.of(path);
                String contents =
                        state.isFile() ? Arrays.hashCode(Files.readAllBytes(path)) + " at " + state.modifiedNs() : "";
                tree.put(
                        work.relativize(path).toString(),
                        state.kind() + " " + state.mode() + " " + state.size() + " " + state.target() + contents);
            }
        }
        return tree;
    }

    @Override
    public void close() {
        IntStream.range(0, ranks.length).forEach(this::kill);
    }

    interface Question<T> {
        T of(JobChanges changes) throws IOException;
    }
}
