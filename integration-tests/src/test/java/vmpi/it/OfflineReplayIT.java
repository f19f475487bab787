package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.it.Jobs.PESSIMIST;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import programs.Unlucky;

/** {@code mpirun --replay}. */
class OfflineReplayIT {
    private static final int REPEATS = Integer.getInteger("replay.repeats", 2);

    @RegisterExtension
    final Jobs jobs = new Jobs();

    @Test
    void anUnluckyOrderRepeatsAndTheFolderStaysAsItIs() throws IOException {
        Job failed = fail();
        assertThat(failed.err()).contains("mpirun --replay " + jobs.folder().resolve("job") + " --rank 0");
        String exception = exceptionOf(failed);
        assertThat(exception).contains("unlucky typed");
        Map<Path, String> before = contents();

        for (int i = 0; i < REPEATS; i++) {
            assertThat(exceptionOf(replay(0).endsWith(1))).isEqualTo(exception);
        }
        Job chatty = replay(0, "java", "-Dchatty=true", "-cp", Jobs.PROGRAMS, Unlucky.class.getName(), "5");
        assertThat(exceptionOf(chatty.endsWith(1))).isEqualTo(exception);
        assertThat(chatty.lines()).hasSize(40);
        assertThat(replay(1).succeeds().err()).contains("rank 1 has reached the end of its log");
        assertThat(replay(3).endsWith(1).err()).contains("has ranks 0 to 2").hasLineCount(1);
        assertThat(contents()).isEqualTo(before);
    }

    @Test
    void jdbStopsOnTheException() throws IOException {
        String exception = exceptionOf(fail());
        Job replay = replay(0, "--debug", "0").awaitLines(1);
        String port = replay.lines().get(0).replaceAll("\\D", "");

        Job jdb = jobs.start("sh", "-c", "exec jdb -attach 127.0.0.1:" + port).awaitOut("main[1]");
        jdb.type("cont\n").awaitOut("Exception occurred: java.lang.IllegalStateException");
        jdb.awaitOut("programs.Unlucky.main()").type("cont\n");

        assertThat(exceptionOf(replay.endsWith(1))).isEqualTo(exception);
    }

    @Test
    void aTrimmedLogIsReplayedFromACheckpoint() throws IOException {
        Job whole = jobs.run(2, PESSIMIST + " -Dmpi.vprotocol.dir=job", "Heat", 20, 500, 100)
                .succeeds();
        Map<Path, String> before = contents();

        Job replay = replay(0).succeeds();

        assertThat(replay.err()).contains("from its oldest checkpoint", "returned from main");
        assertThat(replay.lines())
                .last()
                .isEqualTo(whole.lines().get(whole.lines().size() - 1));
        assertThat(contents()).isEqualTo(before);
    }

    private Job fail() throws IOException {
        return jobs.run(3, PESSIMIST + " -Dmpi.vprotocol.dir=job", Unlucky.class, 5)
                .type("typed")
                .endsWith(1);
    }

    private Job replay(int rank, String... more) {
        return jobs.bin(
                "mpirun",
                Stream.concat(Stream.of("--replay", "job", "--rank", String.valueOf(rank)), Stream.of(more))
                        .toArray(String[]::new));
    }

    private static String exceptionOf(Job job) {
        return job.err()
                .lines()
                .filter(line -> line.contains("unlucky "))
                .findFirst()
                .orElseThrow(() -> new AssertionError(job));
    }

    private Map<Path, String> contents() throws IOException {
        Map<Path, String> contents = new TreeMap<>();
        try (Stream<Path> files = Files.walk(jobs.folder().resolve("job"))) {
            for (Path file : files.toList()) {
                int hash = Files.isDirectory(file) ? 0 : Arrays.hashCode(Files.readAllBytes(file));
                contents.put(file, Files.getLastModifiedTime(file) + " " + hash);
            }
        }
        return contents;
    }
}
