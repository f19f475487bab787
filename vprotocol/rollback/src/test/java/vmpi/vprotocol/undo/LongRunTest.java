package vmpi.vprotocol.undo;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What the undo log holds on to must not grow with the number of saves. */
class LongRunTest {
    private static final byte[] MIB = new byte[1 << 20];

    @TempDir
    Path logs;

    @TempDir
    Path root;

    private TestJob job;

    @BeforeEach
    void start() throws IOException {
        job = new TestJob(logs, root, 2);
    }

    @AfterEach
    void end() {
        job.close();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void compactingLeavesNoFileOpen() throws IOException {
        Files.write(job.file("state"), MIB);
        for (int save = 0; save < 40; save++) {
            job.rank(0).rewrite(job.file("state"), MIB);
            job.release(job.save());
        }
        assertThat(job.rank(0).undoLogBytes()).isLessThan(10L * MIB.length);
        assertThat(openFiles())
                .filteredOn(name -> name.startsWith(logs.toString()))
                .hasSizeLessThan(5);
    }

    @Test
    void bigFilesThatAnotherRankHasMadeGiveTheirSpaceBack() throws IOException {
        List<byte[]> marks = job.save();
        for (int step = 0; step < 8; step++) {
            Path part = job.file("part-" + step);
            job.rank(1).write(part, 100 << 20, new byte[1]);
            job.rank(0).delete(part);
            job.release(marks);
            marks = job.save();
        }
        assertThat(new KeptFiles(job.jobFolder).names()).hasSize(1);
        assertThat(job.undo(marks)).isEmpty();
        assertThat(job.undo(List.of())).contains("the files that it had deleted or replaced did not fit");
    }

    @Test
    void aRankThatNoLongerChangesFilesStillCompacts() throws IOException {
        job.rank(0).append(job.file("notes"), "once");
        List<byte[]> marks = job.save();
        for (int save = 0; save < 60_000; save++) {
            job.release(marks);
        }
        assertThat(job.rank(0).undoLogBytes()).isLessThan(3L * MIB.length / 2);
        assertThat(job.undo(List.of())).isEmpty();
        assertThat(job.tree()).isEmpty();
    }

    private static List<String> openFiles() throws IOException {
        List<String> names = new ArrayList<>();
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors) {
                names.add(Files.readSymbolicLink(descriptor).toString());
            }
        }
        return names;
    }
}
