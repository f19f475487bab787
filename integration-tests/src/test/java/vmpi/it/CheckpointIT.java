package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static vmpi.it.Jobs.PESSIMIST;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import programs.Flood;
import programs.Hold;
import programs.Saver;

/** Saving, restoring, trimming and resuming, with real processes. */
class CheckpointIT {
    private static final String KEPT = PESSIMIST + " -Dmpi.vprotocol.dir=logs";
    private static final Object[] PLATE = {60, 2000, 100};

    @RegisterExtension
    final Jobs jobs = new Jobs();

    @Test
    @Tag("long")
    void eachRankJumpsToItsOwnNewestCheckpointAndPrintsNothingTwice() throws IOException {
        String unprotected = jobs.run(3, "", Saver.class).succeeds().out();
        Job job = allSaved().kill(0, 2).awaitReplay(2).kill(1);
        jobs.open(Hold.MIDDLE);
        assertThat(job.recovers().out()).isEqualTo(unprotected);
        assertThat(jobs.folder().toFile().list()).contains("resumed-0-at-28", "resumed-1-at-30", "resumed-2-at-30");
    }

    @Test
    void aDamagedCheckpointFallsBackToTheOneBefore() throws IOException {
        Job job = allSaved();
        Damage.apply("flip", jobs.folder(), "logs/rank-0/checkpoint-7");
        job.kill(0);
        jobs.open(Hold.MIDDLE);
        assertThat(job.recovers().err()).contains("checkpoint 7 is damaged");
        assertThat(job.lines()).doesNotHaveDuplicates();
        assertThat(jobs.folder().resolve("resumed-0-at-24")).exists();
    }

    @Test
    void restoringIntoOtherDataIsRefusedAndLosesNothing() throws IOException {
        Job job = allSaved();
        Path changed = jobs.write("changed", "");
        assertThat(job.kill(1).endsWith(1).err()).contains("cannot restore", "\"nested\"");
        Files.delete(changed);
        jobs.open(Hold.MIDDLE);
        assertThat(jobs.bin("mpirun", "--resume", "logs").recovers().out()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"request", "communicator"})
    void aSaveThatCouldNotBeRestoredIsRefused(String alive) {
        assertThat(jobs.run(1, PESSIMIST, Saver.class, alive).endsWith(1).err())
                .contains("Checkpoint.save() is refused", alive);
    }

    @Test
    @Tag("long")
    void aJobStaysProtectedThroughManyTimesItsQuota() throws IOException {
        Object[] flood = {100_000, 600, "save"};
        String unharmed = jobs.run(3, "", Flood.class, flood).succeeds().out();
        jobs.close(Hold.END);
        Job job = jobs.run(3, PESSIMIST + " -Dmpi.vprotocol.max.size=8m", Flood.class, flood);
        job.awaitLines(150).kill(0).awaitLines(300).kill(1, 2).awaitLines(450).kill(0, 1, 2);
        jobs.open(Hold.END);
        assertThat(job.recovers().out()).isEqualTo(unharmed);
        assertThat(job.err()).doesNotContain("full");
    }

    @Test
    @Tag("long")
    void theExamplesSurviveKills() {
        String unharmed = jobs.run(3, "", "Heat", PLATE).succeeds().out();
        String chaos = " --chaos rank=0,call=900 --chaos rank=1,call=2500";
        assertThat(jobs.run(3, "-Dmpi.vprotocol=sender-based" + chaos, "Heat", PLATE)
                        .recovers()
                        .out())
                .isEqualTo(unharmed);

        chaos = " -Dmpi.checkpoint.interval=20ms --chaos rank=0,call=200 --chaos rank=1,call=20";
        assertThat(jobs.run(2, PESSIMIST + chaos, "Primes", 100).recovers().lines())
                .containsExactly("100 blocks are done", "148933 primes lie below 2000000");
    }

    @Test
    void theWholeJobRestartsFromCheckpointsThatAgree() throws IOException {
        Object[] flood = {1000, 20, "save"};
        List<String> unharmed = jobs.run(2, "", Flood.class, flood).succeeds().lines();
        jobs.close(Hold.MIDDLE);
        Job job = jobs.run(2, KEPT + " -Dmpi.checkpoint.interval=0", Flood.class, flood)
                .awaitOut("round 10");
        Damage.apply("delete", jobs.folder(), "logs/rank-1/ledger");
        job.kill(1).awaitErr("restarting the whole job from its checkpoints");
        jobs.open(Hold.MIDDLE);
        assertThat(job.succeeds().lines()).isEqualTo(unharmed);
    }

    @ParameterizedTest
    @CsvSource({"TERM,save", "KILL,save", "KILL,"})
    @Tag("long")
    void aJobThatWasCutShortIsResumed(String signal, String save) throws IOException {
        Object[] flood = save == null ? new Object[] {50_000, 40} : new Object[] {50_000, 40, save};
        String unharmed = jobs.run(3, "", Flood.class, flood).succeeds().out();
        jobs.close(Hold.MIDDLE);
        Job first = jobs.run(3, KEPT + " -Dmpi.checkpoint.interval=20ms", Flood.class, flood)
                .awaitOut("round 20");
        assertThat(resume().endsWith(1).err()).contains("still running");

        List<ProcessHandle> processes = first.descendants();
        Job.signal(signal, first.handle());
        assertThat(first.status()).isGreaterThan(128);
        assertThat(first.err().contains("Continue with: mpirun --resume")).isEqualTo(signal.equals("TERM"));
        await().until(() -> processes.stream().noneMatch(Job::isRunning));

        jobs.open(Hold.MIDDLE);
        assertThat(first.out() + resume().recovers().out()).isEqualTo(unharmed);
        assertThat(resume().endsWith(1).err()).contains("has finished");
    }

    @Test
    void logsThatAPowerCutHasTornTakeTheFallback() throws IOException {
        jobs.close(Hold.MIDDLE);
        Job first = jobs.run(2, KEPT, Flood.class, 200_000, 20).awaitOut("round 10");
        first.awaitThat("Chronicle has loaded", () -> Damage.isInQueues(jobs.folder()));
        Job.signal("TERM", first.handle());
        first.endsWith(143);
        Damage.apply("truncate", jobs.folder(), "logs/rank-0/payloads/*/*.cq4");
        jobs.open(Hold.MIDDLE);
        Job second = resume().succeeds();
        assertThat(second.err()).contains("damaged", "restarting the whole job from the top");
        assertThat((first.out() + second.out()).lines()).hasSize(20).doesNotHaveDuplicates();
    }

    private Job allSaved() throws IOException {
        jobs.close(Hold.MIDDLE);
        return jobs.run(3, KEPT, Saver.class).awaitOut("all sent");
    }

    private Job resume() {
        return jobs.bin("mpirun", "--resume", "logs");
    }
}
