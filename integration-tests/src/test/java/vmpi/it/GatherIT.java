package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.it.Jobs.PESSIMIST;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import programs.Domino;
import programs.files.Registrar;
import vmpi.memory.FileRemoval;

/** Jobs that go on from the folder in which they are gathered, and hosts that are given notice. */
class GatherIT {
    private static final int STEPS = 80;
    private static final int HELD_AT = 70;
    private static final String GATHERED =
            PESSIMIST + LoopbackHosts.OPTIONS + "--gather kept -Dmpi.checkpoint.interval=300ms ";

    private static String unharmed;
    private static long bytesListed;

    @RegisterExtension
    final Jobs jobs = new Jobs();

    @BeforeEach
    void prepare() throws IOException {
        LoopbackHosts.prepare(jobs);
        jobs.with(
                "TMPDIR",
                Files.createDirectories(jobs.folder().resolve("disk/here")).toString());
        if (unharmed == null) {
            unharmed =
                    jobs.run(2, "", Registrar.class, "plain", STEPS).succeeds().out();
            bytesListed = Files.size(jobs.folder().resolve("plain/rank-1/list"));
        }
    }

    @ParameterizedTest
    @CsvSource({"'--host a,b','--host c,localhost',programs.files.Registrar", "'','',programs.files.SavingRegistrar"})
    void theSameLineContinuesAJobThatWasKilledWithAllItsDisks(String before, String after, Class<?> program)
            throws IOException {
        jobs.close("at-" + HELD_AT);
        Job first = awaitSet(jobs.run(2, GATHERED + before, program, "work", STEPS));
        assertThat(jobs.run(2, GATHERED + before, program, "work", STEPS)
                        .endsWith(1)
                        .err())
                .contains("still running");

        LoopbackHosts.killAtOnce(Stream.concat(
                        Stream.of(first.handle()), first.descendants().stream().filter(Job::isJava))
                .toList());
        FileRemoval.delete(jobs.folder().resolve("disk"));
        Files.createDirectories(jobs.folder().resolve("disk/here"));
        jobs.open("at-" + HELD_AT);

        assertThat(jobs.run(2, GATHERED + after, program, "other", STEPS)
                        .endsWith(1)
                        .err())
                .contains("another command line");
        Job second = jobs.run(2, GATHERED + after, program, "work", STEPS).succeeds();
        assertThat(second.err()).contains("from its checkpoints");
        assertIsOneExecution(first.out() + second.out());
        jobs.bin("vdump", "verify", "kept").succeeds();
        assertThat(jobs.folder().resolve("disk")).isDirectoryRecursivelyContaining("glob:**/here");
        assertThat(jobs.folder().resolve("disk/here")).isEmptyDirectory();
    }

    @Test
    void hostsThatAreLostWithEachOthersCopiesCostOneInterval() throws IOException {
        jobs.close("at-" + HELD_AT);
        Job job = awaitSet(jobs.run(2, GATHERED + "--host a,b", Registrar.class, "work", STEPS));

        LoopbackHosts.killAtOnce(Stream.of("a", "b")
                .flatMap(host -> LoopbackHosts.processesOn(job, host).stream())
                .toList());
        job.awaitErr("restarting the whole job");
        jobs.open("at-" + HELD_AT);

        assertThat(job.succeeds().err()).contains("from its checkpoints");
        assertIsOneExecution(job.out());
        for (String host : List.of("a", "b")) {
            assertThat(jobs.folder().resolve("disk/" + host)).isEmptyDirectory();
        }
    }

    @Test
    void aHostThatIsToldToStopHandsOverItsRanksWithNothingToReplay() throws IOException {
        Job job = jobs.run(2, PESSIMIST + LoopbackHosts.OPTIONS + "--host a,b,spare", Registrar.class, "work", STEPS)
                .awaitLines(5);

        Job.signal("TERM", LoopbackHosts.daemonOf(job, "a"));

        assertThat(job.recovers().err())
                .contains("rank 0 moves to spare", "host a has no ranks left", "its replay of 0 calls")
                .doesNotContain("is lost");
        assertIsOneExecution(job.out());
        assertThat(jobs.folder().resolve("disk/a")).isEmptyDirectory();
    }

    @Test
    @Tag("long")
    void theUserHearsWhenNoCheckpointsCanBeGathered() {
        jobs.run(2, GATHERED, Domino.class).awaitErr("cannot gather the job's checkpoints: none agree with each other");
    }

    private Job awaitSet(Job job) {
        return job.awaitOut("step " + HELD_AT + " ")
                .awaitThat(
                        "a set of checkpoints", () -> Files.exists(jobs.folder().resolve("kept/rank-1")));
    }

    private void assertIsOneExecution(String output) {
        assertThat(output).isEqualTo(unharmed);
        assertThat(jobs.folder().resolve("work/rank-1/list")).hasSize(bytesListed);
    }
}
