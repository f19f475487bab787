package vmpi.vprotocol.undo;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import vmpi.memory.FileRemoval;
import vmpi.vprotocol.file.FileDisk;

class UndoStoriesTest {
    private static final byte[] PAGE = new byte[4096];

    @TempDir
    Path logs;

    private final FileSystem memory = TestJob.memory();
    private TestJob job;
    private Path file;

    @BeforeEach
    void start() throws IOException {
        job = new TestJob(logs, memory.getPath("/"), 2);
        file = job.file("data");
    }

    @AfterEach
    void end() throws IOException {
        job.close();
        memory.close();
    }

    @Test
    void aLineThatSomeoneElseHasAppendedInBetweenIsNotUndone() throws IOException {
        job.rank(0).append(file, "zero\n");
        Files.writeString(file, "other\n", StandardOpenOption.APPEND);
        job.rank(1).append(file, "one\n");
        assertRefused(List.of(), "someone else has written to /work/data: it has 15 bytes", "account for 9");
    }

    @Test
    void aFileThatSomeoneElseHasRewrittenIsNotUndone() throws IOException {
        job.rank(0).append(file, "ours");
        job.rank(0).append(job.file("another"), "ours");
        job.passTime();
        Files.setLastModifiedTime(Files.writeString(file, "mine"), FileTime.from(job.nowNs(), TimeUnit.NANOSECONDS));
        assertRefused(List.of(), "someone else has changed /work/data");
    }

    @Test
    void aFolderThatHoldsSomeoneElsesFileIsNotRemoved() throws IOException {
        job.rank(0).makeFolder(job.file("out"));
        Files.createFile(job.file("out/notes"));
        assertRefused(List.of(), "someone else has put /work/out/notes into");
    }

    @Test
    void aFileThatHasLostItsOldPartIsNamed() throws IOException {
        job.rank(0).append(file, "before");
        List<byte[]> marks = job.save();
        job.rank(0).append(file, "after");
        Files.writeString(file, "be");
        assertThat(job.<Optional<String>>ask(changes -> changes.shortFile(changes.top())))
                .hasValue("/work/data has only 2 bytes, and the job had written 11 bytes to it");
        assertRefused(marks, "/work/data should still have its first 6 bytes");
    }

    @Test
    void aRankThatHasGivenUpOrLostItsLogStopsTheRestart() throws IOException {
        job.rank(1).append(file, "one");
        job.rank(0).undo.giveUp("its hooks do not fit");
        assertRefused(job.save(), "rank 0's changes to files cannot be undone: its hooks do not fit");
        FileRemoval.delete(logs.resolve("rank-0"));
        FileRemoval.delete(logs.resolve("rank-1"));
        assertRefused(List.of(), "rank 1's", "it is missing");
    }

    @Test
    void aRankWhoseLogWasLostBeforeItsFirstChangeStopsTheRestart() throws IOException {
        job.rank(0).undo.beforeCreate(file);
        job.kill(0);
        Files.delete(logs.resolve("rank-0/undo.tail"));

        job.rank(0).append(file, "one");

        assertRefused(List.of(), "rank 0's changes to files cannot be undone");
        FileRemoval.delete(logs.resolve("rank-0"));
        assertRefused(List.of(), "rank 0's", "it is missing");
    }

    @Test
    void aRankCountsAsHavingChangedFilesOnlyOnceItsFirstEntryIsCopied() {
        List<Boolean> flagAtEachCopy = new ArrayList<>();
        job.rank(0).undo.beforeCreate(file);
        job.rank(0).undo.stabilize(() -> flagAtEachCopy.add(ChangedFlag.isRaised(job.jobFolder, 0)));
        assertThat(flagAtEachCopy).containsExactly(false, true);
    }

    @Test
    void aChangeAfterOneCheckpointThatAnotherRankBuildsOnBeforeItsOwnRulesThatOut() throws IOException {
        assertThat(lateRankAfter(() -> job.rank(1).append(file, "one"))).hasValue(1);
        assertThat(lateRankAfter(() -> job.rank(1).undo.onLook(file))).hasValue(1);
        assertThat(lateRankAfter(() -> job.rank(1).append(job.file("own"), "one")))
                .isEmpty();
        assertThat(lateRankAfter(() -> job.rank(1).undo.onList(job.work))).isEmpty();
        job.rank(0).delete(file);
        assertThat(lateRankAfter(() -> job.rank(1).undo.onList(job.work))).hasValue(1);
    }

    @Test
    void ranksThatWriteApartInOneFileMaySaveAtAnyTime() throws IOException {
        Files.write(file, new byte[2 * PAGE.length]);
        job.rank(1);
        byte[] early = job.rank(0).undo.mark();
        job.rank(0).write(file, 0, new byte[] {1});
        job.rank(1).write(file, PAGE.length, new byte[] {2});
        List<byte[]> marks = List.of(early, job.rank(1).undo.mark());
        assertThat(job.<OptionalInt>ask(changes -> changes.mustStepBack(marks))).isEmpty();
        assertThat(job.undo(marks)).isEmpty();
        byte[] bytes = Files.readAllBytes(file);
        assertThat(List.of(bytes[0], bytes[PAGE.length])).containsExactly((byte) 0, (byte) 2);
    }

    @Test
    void writingOnAddsNothingToTheLog() throws IOException {
        Files.write(job.file("state"), PAGE);
        TestRank rank = job.rank(0);
        long logged = 0;
        for (int step = 0; step < 1000; step++) {
            rank.append(file, "a line\n");
            rank.write(job.file("big"), (long) step * PAGE.length, PAGE);
            rank.rewrite(job.file("state.new"), PAGE);
            rank.rename(job.file("state.new"), job.file("state"));
            logged = step == 0 ? rank.undoLogBytes() : logged;
        }
        assertThat(rank.undoLogBytes()).isEqualTo(logged).isLessThan(2L * PAGE.length);
    }

    @Test
    void scratchFilesAndCheckpointsWithoutEndLeaveTheLogSmallAndTheTopInReach() throws IOException {
        Files.write(file, PAGE);
        Map<String, String> atTheTop = job.tree();
        TestRank rank = job.rank(0);
        for (int step = 0; step < 30_000; step++) {
            rank.append(job.file("scratch" + step), "x");
            rank.delete(job.file("scratch" + step));
            if (step > 15_000 && step % 1000 == 0) {
                rank.rewrite(file, new byte[100_000]);
                job.release(job.save());
            }
        }
        assertThat(rank.undoLogBytes()).isLessThan(2 << 20);
        assertThat(job.undo(List.of())).isEmpty();
        assertThat(job.tree()).isEqualTo(atTheTop);
    }

    @Test
    void afterAPowerCutWhatTheLogLacksIsUndoneOnlyIfThatIsSafe() throws IOException {
        Files.writeString(file, "old");
        job.rank(0).append(file, "logged");
        Files.writeString(file, "not logged", StandardOpenOption.APPEND);
        cutPower();
        assertThat(job.<Optional<String>>ask(JobChanges::doubt)).isPresent();
        assertThat(job.undo(List.of())).isEmpty();
        assertThat(file).hasContent("old");
        assertThat(job.<Optional<String>>ask(JobChanges::doubt)).isEmpty();

        for (int i = 0; i < 1000; i++) {
            job.rank(0).append(job.file("many" + i), "x");
        }
        cutPower();
        assertRefused(List.of(), "the power was cut while it was changing files faster", "/work/many999");
    }

    @Test
    void bigFilesAreLinkedAndSurviveAllThatHappensToThem(@TempDir Path disk) throws IOException {
        try (TestJob real = new TestJob(disk.resolve("job"), disk, 2)) {
            byte[] big = new byte[9 << 20];
            new Random(1).nextBytes(big);
            for (String name : List.of("deleted", "emptied", "moved", "open")) {
                Files.write(real.file(name), big);
            }
            Map<String, String> atTheTop = real.tree();
            real.rank(0).delete(real.file("deleted"));
            real.rank(0).rewrite(real.file("emptied"), PAGE);
            real.rank(0).rename(real.file("moved"), real.file("there"));
            assertThat(real.rank(0).undoLogBytes()).isLessThan(PAGE.length);
            real.rank(1).write(real.file("there"), 5, PAGE);
            try (FileChannel reader = FileChannel.open(real.file("open"))) {
                real.rank(1).rewrite(real.file("open"), PAGE);
                assertThat(reader.size())
                        .as("what a reader sees of the emptied file")
                        .isEqualTo(PAGE.length);
            }
            assertThat(real.undo(List.of())).isEmpty();
            assertThat(real.tree()).isEqualTo(atTheTop);
        }
    }

    @Test
    void pastItsBoundTheLogNamesTheFileAndLaterCheckpointsStillServe(@TempDir Path disk) throws IOException {
        try (TestJob real = new TestJob(disk.resolve("job"), disk, 1)) {
            Path huge = real.file("huge");
            try (RandomAccessFile sparse = new RandomAccessFile(huge.toFile(), "rw")) {
                sparse.setLength(1L << 30);
            }
            real.rank(0).cut(huge, 3);
            List<byte[]> marks = real.save();
            real.rank(0).append(huge, "more");
            assertThat(real.undo(List.of())).contains("the old contents of " + huge + " did not fit");
            assertThat(real.undo(marks)).isEmpty();
            assertThat(huge).hasSize(3);
        }
    }

    /** Rank 0 saves and appends to the file; then rank 1 does something, and saves. */
    private OptionalInt lateRankAfter(BeforeImages.Step step) throws IOException {
        job.rank(1);
        byte[] early = job.rank(0).undo.mark();
        job.rank(0).append(file, "zero");
        job.passTime();
        step.run();
        List<byte[]> marks = List.of(early, job.rank(1).undo.mark());
        return job.ask(changes -> changes.mustStepBack(marks));
    }

    private void cutPower() {
        job.close();
        try (FileDisk disk = new FileDisk(logs)) {
            JobChanges.notePowerCut(disk, 2, LocalHostFiles.epochNs());
        }
    }

    private void assertRefused(List<byte[]> marks, String... words) throws IOException {
        Map<String, String> before = job.tree();
        assertThat(job.undo(marks)).contains(words);
        assertThat(job.tree()).isEqualTo(before);
    }
}
