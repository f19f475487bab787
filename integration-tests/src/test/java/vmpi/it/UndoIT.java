package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.it.Jobs.PESSIMIST;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import programs.Bookkeeper;
import programs.Hold;
import vmpi.memory.FileRemoval;

/** A restart of the whole job leaves the files of one execution, and destroys nothing if it fails. */
class UndoIT {
    private static final String SENDER_BASED = "-Dmpi.vprotocol=sender-based -Dmpi.vprotocol.dir=logs";
    private static final String ON_HOSTS = " --mca plm_rsh_agent ./rsh --mca btl_tcp_if_include lo --host a,b";

    private static Map<String, Integer> unharmed;

    @RegisterExtension
    final Jobs jobs = new Jobs();

    private Path books;

    @BeforeEach
    void prepare() throws IOException {
        books = jobs.folder().resolve("books");
        jobs.write("rsh", "#!/bin/sh\nexport TEST_HOST=$1\nshift\nexec sh -c \"$*\"\n");
        if (unharmed == null) {
            writeInputs();
            jobs.run(2, "", Bookkeeper.class).succeeds();
            unharmed = books();
            FileRemoval.delete(books);
        }
        writeInputs();
        jobs.close(Hold.MIDDLE);
    }

    @Test
    void anotherWritersLineStopsTheRestartUntilItIsRemoved() throws IOException {
        Job job = jobs.run(2, SENDER_BASED, Bookkeeper.class, "probe").awaitOut("in the middle");
        Path turns = books.resolve("turns.txt");
        byte[] ours = Files.readAllBytes(turns);
        FileTime written = Files.getLastModifiedTime(turns);
        Files.writeString(turns, "someone else\n", StandardOpenOption.APPEND);
        Map<String, Integer> before = books();
        assertThat(job.kill(1).endsWith(1).err())
                .contains("cannot be restarted", turns.toRealPath().toString());
        assertThat(books()).isEqualTo(before);

        Files.setLastModifiedTime(Files.write(turns, ours), written);
        jobs.open(Hold.MIDDLE);
        assertThat(jobs.bin("mpirun", "--resume", "logs").succeeds().err()).contains("from its checkpoints");
        assertUnharmed("logs");
    }

    @Test
    @Tag("long")
    void withoutCheckpointsThatServeHostsUndoToTheTopThoughTheLogsAreTrimmed() throws IOException {
        Job job =
                jobs.run(2, SENDER_BASED + ON_HOSTS, Bookkeeper.class, "probe").awaitOut("in the middle");
        for (String checkpoint : List.of("checkpoint-2", "checkpoint-3")) {
            Files.delete(jobs.folder().resolve("logs/host-a/rank-0").resolve(checkpoint));
        }
        job.kill(1).awaitErr("restarting the whole job from the top");
        jobs.open(Hold.MIDDLE);
        job.succeeds();
        assertUnharmed("logs", "logs/host-a", "logs/host-b");
    }

    @Test
    void aHostThatIsLostWithItsOnlyUndoLogStopsTheJob() throws IOException {
        Job job = jobs.run(2, SENDER_BASED + ON_HOSTS + " -Dmpi.vprotocol.copies=false", Bookkeeper.class);
        List<ProcessHandle> host = job.awaitOut("in the middle").descendants().stream()
                .filter(process -> Job.isJava(process)
                        && Job.variable(process, "TEST_HOST").equals("b"))
                .toList();
        Map<String, Integer> before = books();
        FileRemoval.delete(jobs.folder().resolve("logs/host-b"));
        host.forEach(ProcessHandle::destroyForcibly);
        assertThat(job.endsWith(1).err()).contains("rank 1's changes to files cannot be undone");
        assertThat(books()).isEqualTo(before);
    }

    @Test
    @Tag("long")
    void aGatheredJobTakesItsDeletedFilesAlong() throws IOException {
        Job job = jobs.run(2, "-Dmpi.vprotocol=sender-based --gather kept" + ON_HOSTS, Bookkeeper.class, "probe");
        Job.signal("TERM", job.awaitOut("in the middle").handle());
        job.endsWith(143);
        jobs.open(Hold.MIDDLE);
        assertThat(jobs.bin("mpirun", "--resume", "kept", "--host", "x,y")
                        .succeeds()
                        .err())
                .contains("from its checkpoints");
        assertUnharmed("kept");
    }

    @Test
    @Tag("long")
    void aRestartThatFailsGivesTheOldCheckpointsAndFilesBack() throws IOException {
        // A big input is not logged, so no replay could get past its deletion.
        Files.writeString(books.resolve("input-16"), "input");
        Job job = jobs.run(2, PESSIMIST + " -Dmpi.vprotocol.dir=logs", Bookkeeper.class);
        Job.signal("TERM", job.awaitOut("in the middle").handle());
        job.endsWith(143);
        Map<String, Integer> before = books();
        jobs.open(Hold.MIDDLE);

        Job failed = jobs.with("UNLICENSED", "1").bin("mpirun", "--resume", "logs");
        assertThat(failed.endsWith(1).err()).contains("no licence", "restarting the whole job", "have been put back");
        assertThat(books()).isEqualTo(before);
        assertThat(jobs.folder().resolve("logs/rank-1/checkpoint-3")).exists();

        assertThat(jobs.with("UNLICENSED", "0")
                        .bin("mpirun", "--resume", "logs")
                        .succeeds()
                        .err())
                .doesNotContain("whole job");
        assertUnharmed("logs");
        jobs.bin("vdump", "verify", "logs").succeeds();
    }

    @Test
    @Tag("long")
    void gatheredCheckpointsOutliveRestartsThatFailOrAreKilled() throws IOException {
        Path disk = jobs.folder().resolve("disk");
        jobs.with("TMPDIR", Files.createDirectory(disk).toString());
        String gathered = PESSIMIST + " --gather kept -Dmpi.checkpoint.interval=300ms";
        Job first = jobs.run(2, gathered, Bookkeeper.class).awaitOut("in the middle");
        killAll(first.awaitThat("a set", () -> Files.exists(jobs.folder().resolve("kept/rank-1/checkpoint-3"))));
        FileRemoval.delete(disk);
        Files.createDirectory(disk);

        Job failed = jobs.with("UNLICENSED", "1").run(2, gathered, Bookkeeper.class);
        assertThat(failed.endsWith(1).err())
                .contains("no licence", "would destroy them")
                .doesNotContain("put back");
        assertThat(jobs.folder().resolve("kept/saved")).isDirectoryRecursivelyContaining("glob:**/checkpoints-only");

        jobs.open(Hold.MIDDLE);
        assertThat(jobs.with("UNLICENSED", "0")
                        .run(2, gathered, Bookkeeper.class)
                        .succeeds()
                        .err())
                .doesNotContain("from the top");
        assertUnharmed("kept");
    }

    @Test
    @Tag("long")
    void aGatheredJobStartsFromTheTopOnlyOnceTheUserHasRemovedItsSet() throws IOException {
        String gathered = "-Dmpi.vprotocol=sender-based --gather kept -Dmpi.checkpoint.interval=300ms";
        Path disk = jobs.folder().resolve("disk");
        jobs.with("TMPDIR", Files.createDirectory(disk).toString());
        Job first = jobs.run(2, gathered, Bookkeeper.class).awaitOut("in the middle");
        killAll(first.awaitThat("a set", () -> Files.exists(jobs.folder().resolve("kept/rank-1/checkpoint-3"))));
        FileRemoval.delete(disk);
        Files.createDirectory(disk);
        String told = jobs.with("UNLICENSED", "1")
                .run(2, gathered, Bookkeeper.class)
                .endsWith(1)
                .err();

        FileRemoval.delete(
                jobs.folder().resolve(told.replaceAll("(?s).*To allow that, remove (\\S*/saved/\\d+).*", "$1")));
        assertThat(jobs.run(2, gathered, Bookkeeper.class).endsWith(1).err())
                .contains("from the top")
                .doesNotContain("would destroy");
    }

    @Test
    @Tag("long")
    void aRunThatIsPutBackIsGatheredAtOnce() throws IOException {
        Path disk = jobs.folder().resolve("disk");
        jobs.with("TMPDIR", Files.createDirectory(disk).toString());
        String gathered = "-Dmpi.vprotocol=sender-based --gather kept";
        Job first = jobs.run(2, gathered, Bookkeeper.class, "probe").awaitOut("in the middle");
        jobs.close(Hold.START);
        killAll(first.kill(1).awaitErr("restarting the whole job"));

        killAll(jobs.run(2, gathered, Bookkeeper.class, "probe")
                .awaitErr("have been put back")
                .awaitThat("a set", () -> Files.exists(jobs.folder().resolve("kept/rank-1/checkpoint-3"))));
        FileRemoval.delete(disk);
        Files.createDirectory(disk);

        jobs.open(Hold.START);
        jobs.open(Hold.MIDDLE);
        assertThat(jobs.run(2, gathered, Bookkeeper.class, "probe").succeeds().err())
                .contains("from its checkpoints");
        assertUnharmed("kept");
    }

    private static void killAll(Job job) throws IOException {
        LoopbackHosts.killAtOnce(Stream.concat(
                        Stream.of(job.handle()), job.descendants().stream().filter(Job::isJava))
                .toList());
    }

    private void assertUnharmed(String... jobFolders) throws IOException {
        assertThat(books()).isEqualTo(unharmed);
        for (String folder : jobFolders) {
            assertThat(jobs.folder().resolve(folder)).isDirectoryNotContaining("glob:**/{kept,redo,earlier}");
        }
    }

    private void writeInputs() throws IOException {
        Files.createDirectory(books);
        Files.writeString(books.resolve("turns.txt"), "from an earlier job\n");
        Files.write(books.resolve("counter"), new byte[8]);
        Files.writeString(books.resolve("input-2"), "input");
        Files.writeString(books.resolve("input-16"), "input".repeat(300_000));
    }

    private Map<String, Integer> books() throws IOException {
        Map<String, Integer> checksums = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(books)) {
            for (Path path : paths.toList()) {
                checksums.put(
                        books.relativize(path).toString(),
                        Files.isDirectory(path) ? 0 : Arrays.hashCode(Files.readAllBytes(path)));
            }
        }
        return checksums;
    }
}
