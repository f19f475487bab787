package vmpi.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import vmpi.control.Report;
import vmpi.mca.Settings;

class OfflineReplayRulesTest {
    private final ScriptedJob job =
            ScriptedJob.offlineReplay(3, 1, Settings.DEFAULTS.with(RecoveryPolicy.STOPPED_TIMEOUT, "10s"));

    @Test
    void oneRankRunsAndWaitsForNoOther() {
        job.rank(1).connects().reports(new Report.AskClasses()).reports(new Report.Initialized());

        assertThat(job.rank(1).orders()).containsExactly("Launch", "Welcome", "Classes", "Granted");
        assertThat(job.rank(1).launch().variables()).containsEntry("OMPI_COMM_WORLD_SIZE", "3");
        assertThat(job.rank(0).orders()).isEmpty();
    }

    @Test
    void aRankThatADebuggerHoldsIsNeitherStoppedNorDeadlocked() {
        job.rank(1).connects().reports(new Report.Stalled(0, 7, "recv"));
        job.pass(Duration.ofHours(1));

        assertThat(job.rank(1).orders()).containsExactly("Launch", "Welcome");
    }

    @Test
    void theEndOfTheLogEndsTheReplayAtOnce() {
        job.rank(1).connects().prints("unfinished").reports(new Report.Abort(0, "the log ends here."));
        assertThat(job.shown()).startsWith("unfinished");
        assertThat(job.rank(1).orders()).endsWith("Kill");
        job.rank(1).dies();

        assertThat(job.outcome().status()).isZero();
        assertThat(job.told()).isEqualTo("the log ends here.");
    }

    @Test
    void aDeathEndsTheReplayWithItsStatus() {
        job.rank(1).connects().dies();

        assertThat(job.outcome().status()).isEqualTo(ScriptedJob.KILLED);
        assertThat(job.told()).isEqualTo("rank 1 ended, which ends its replay with status 137.");
    }
}
