package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static vmpi.it.Jobs.PESSIMIST;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import programs.Endings;
import programs.Hold;
import vmpi.control.Sessions;

/** The ways in which a job ends, and what it leaves behind. */
class EndingsIT {
    @RegisterExtension
    final Jobs jobs = new Jobs();

    @ParameterizedTest
    @CsvSource({"throw,1,planted", "exit,7,status 7", "exit137,137,status 137", "abort,5,abort", "exit0,1,Finalize"})
    void aDeliberateEndEndsTheJobAndRestartsNothing(String how, int status, String reason) {
        Job job = jobs.run(3, PESSIMIST, Endings.class, how).endsWith(status);
        assertThat(job.err()).contains("rank 1", reason, "the logs are kept").doesNotContain("restarting");
        assertThat(jobs.folder()).isDirectoryContaining("glob:**/vmpi-job-*");
    }

    @Test
    void exitZeroAfterFinalizeEndsOnlyThatRank() throws IOException {
        jobs.close(Hold.END);
        Job job = jobs.run(2, PESSIMIST, Endings.class, "leave").awaitOut("rank 0 has finalized");
        job.awaitThat(
                "one JVM left",
                () -> job.descendants().stream().filter(Job::isJava).count() == 1);
        jobs.open(Hold.END);
        assertThat(job.succeeds().lines()).contains("rank 0 is done").doesNotContain("rank 1 is done");
    }

    @Test
    void aCrashWithoutAProtocolNamesTheSetting() throws IOException {
        jobs.close(Hold.MIDDLE);
        Job job = jobs.run(2, "", Endings.class, "none").awaitLines(2).kill(1);
        assertThat(job.endsWith(137).err()).contains("rank 1 died of signal 9", PESSIMIST);
    }

    @Test
    void restartsWithoutProgressAreBounded() {
        Job job = jobs.run(2, PESSIMIST + " --max-restarts 2", Endings.class, "halt")
                .endsWith(3);
        assertThat(job.err()).contains("after 2 restarts that made no progress");
        assertThat(job.lines()).containsOnlyOnce("rank 1 is up");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", PESSIMIST})
    void aDeadlockNamesEachRanksCall(String options) {
        Job job = jobs.run(2, options, Endings.class, "deadlock").endsWith(1);
        assertThat(job.err())
                .contains("deadlock")
                .containsPattern("rank 0 in .*barrier.*Endings.java:\\d+")
                .containsPattern("rank 1 in .*recv.*Endings.java:\\d+.*rank 0.*tag 42");
    }

    @ParameterizedTest
    @CsvSource({"HUP,129", "TERM,143", "KILL,137"})
    void nothingOutlivesMpirun(String signal, int status) throws IOException {
        jobs.close(Hold.MIDDLE);
        Job job = jobs.run(2, "", Endings.class, "none").awaitLines(2);
        List<ProcessHandle> processes = job.descendants();
        Path sharedMemory = Path.of(Job.variable(job.rank(0), Sessions.FOLDER_VARIABLE));
        assertThat(sharedMemory).isNotEmptyDirectory();

        Job.signal(signal, job.handle());
        job.endsWith(status);
        await().untilAsserted(() -> assertThat(processes).noneMatch(Job::isRunning));
        assertThat(sharedMemory).doesNotExist();
    }
}
