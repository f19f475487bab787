package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import programs.Hold;
import programs.Needy;

/** What is wrong around a job stops it, and takes nothing from its folder. */
class SurroundingsIT {
    private static final String KEPT = Jobs.PESSIMIST + " -Dmpi.vprotocol.dir=logs";
    private static final String MPIRUN = Jobs.HOME.resolve("bin/mpirun").toString();

    @RegisterExtension
    final Jobs jobs = new Jobs();

    @Test
    @Tag("long")
    void eachFaultIsNamedAndTheJobIsResumedOnceItIsMended() throws IOException {
        jobs.close(Hold.MIDDLE);
        Job job = jobs.run(2, KEPT, Needy.class, 0).awaitOut("saved");
        List<Path> saved = checkpoints();

        // A link to itself cannot be opened, even by root. The first is a rank's to read, and the second mpirun's.
        Path checkpoint = hide("logs/rank-1/checkpoint-2");
        stops(job.kill(1), "rank 1 cannot go on: cannot read " + checkpoint + ": Too many levels");
        reveal(checkpoint);
        Path ledger = hide("logs/rank-0/ledger");
        stops(resume(""), "cannot read " + ledger + ": Too many levels");
        reveal(ledger);

        stops(resume("-Dneeded=Absent"), "it threw java.lang.ClassNotFoundException: Absent");
        stops(resume("--max-restarts 1 -x JAVA_TOOL_OPTIONS=-Xmx1k"), "its JVM does not start");
        assertThat(checkpoints()).hasSize(4).isEqualTo(saved);

        jobs.open(Hold.MIDDLE);
        Job last =
                resume("-Dneeded=java.lang.String -x JAVA_TOOL_OPTIONS=-Xmx64m").succeeds();
        assertThat(last.err()).contains("has recovered").doesNotContain("whole job");
        assertThat(last.lines()).containsExactly("read 0");
    }

    @Test
    void fullSharedMemoryIsNoDivergence() throws IOException {
        assumeTrue(
                jobs.start("sh", "-c", "unshare -Urm mount -t tmpfs none /dev/shm")
                                .status()
                        == 0,
                "needs namespaces");
        jobs.close(Hold.MIDDLE);
        Job job = jobs.run(2, KEPT, Needy.class, 0).awaitOut("saved");
        Job.signal("TERM", job.handle());
        job.endsWith(143);
        List<Path> saved = checkpoints();
        jobs.open(Hold.MIDDLE);
        String small = "mount -t tmpfs -o size=4k none /dev/shm && exec \"$0\" --resume logs";
        stops(jobs.start("unshare", "-Urm", "sh", "-c", small, MPIRUN), "no shared memory is left");
        assertThat(checkpoints()).isEqualTo(saved);
        resume("").recovers();
    }

    @Test
    void inputThatNobodyReadsStaysWithinTheQuotaAndAResumeSaysWhatIsLost() throws IOException {
        jobs.close(Hold.MIDDLE);
        Job job = shell("yes | \"$0\" -np 1 " + KEPT + " -Dmpi.vprotocol.max.size=4m java -cp \"$1\" programs.Needy 0")
                .awaitOut("saved");
        job.kill(0).awaitErr("rank 0 has re");
        Job.signal("TERM", job.rank(0).parent().orElseThrow());
        job.endsWith(143);
        jobs.open(Hold.MIDDLE);
        assertThat(shell("yes | \"$0\" --resume logs").recovers().err())
                .contains("bytes of standard input, which had not ended");
        assertThat(Files.size(jobs.folder().resolve("logs/stdin"))).isLessThan(2 << 20);
    }

    @Test
    void inputBeyondTheQuotaIsReadWholeAndNeverReplayedInPart() throws IOException {
        byte[] input = new byte[5 << 20];
        new Random(1).nextBytes(input);
        Files.write(jobs.folder().resolve("in"), input);
        CRC32 crc = new CRC32();
        crc.update(input);
        jobs.close(Hold.MIDDLE);
        Job job = shell("exec \"$0\" -np 1 " + KEPT + " -Dmpi.vprotocol.max.size=2m java -cp \"$1\" programs.Needy "
                        + input.length + " <in")
                .awaitOut("saved");
        assertThat(job.kill(0).endsWith(1).err())
                .containsSubsequence("no more of standard input is kept", "cannot be given its standard input again");
        assertThat(jobs.folder().resolve("logs/stdin")).hasSize(2 << 20);
        jobs.open(Hold.MIDDLE);
        assertThat(shell("exec \"$0\" --resume logs </dev/null").endsWith(1).err())
                .contains("with the same input");
        assertThat(shell("cat in | \"$0\" --resume logs").recovers().lines()).containsExactly("read " + crc.getValue());
    }

    private static void stops(Job job, String cause) {
        assertThat(job.endsWith(1).err())
                .contains(cause, "surroundings", "Continue with: mpirun --resume")
                .doesNotContain("diverged", "damaged", "whole job");
    }

    private Job shell(String script) {
        return jobs.start("sh", "-c", script, MPIRUN, Jobs.PROGRAMS);
    }

    private Job resume(String options) {
        return jobs.bin("mpirun", ("--resume logs " + options).split(" "));
    }

    private Path hide(String name) throws IOException {
        Path file = jobs.folder().resolve(name);
        Files.move(file, jobs.folder().resolve("hidden"));
        return Files.createSymbolicLink(file, file);
    }

    private void reveal(Path file) throws IOException {
        Files.delete(file);
        Files.move(jobs.folder().resolve("hidden"), file);
    }

    private List<Path> checkpoints() throws IOException {
        try (Stream<Path> files = Files.walk(jobs.folder().resolve("logs"))) {
            return files.filter(file -> file.toString().contains("checkpoint-"))
                    .sorted()
                    .toList();
        }
    }
}
