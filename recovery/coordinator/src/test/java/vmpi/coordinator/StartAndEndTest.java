package vmpi.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import vmpi.control.Notice;
import vmpi.control.Report;
import vmpi.mca.Settings;

/** How a job begins and ends. */
class StartAndEndTest {
    @Test
    void initReturnsOnceEveryRankHasCalledIt() {
        ScriptedJob job = new ScriptedJob(2, Settings.DEFAULTS).start();

        job.rank(0).connects().reports(new Report.Initialized());
        assertThat(job.rank(0).orders()).containsExactly("Launch", "Welcome");
        job.rank(1).connects().reports(new Report.Initialized());

        assertThat(job.rank(0).orders()).containsExactly("Granted");
    }

    @Test
    void aJobSucceedsWhenItsLastRankHasFinished() {
        ScriptedJob job = ScriptedJob.running(2);

        job.rank(0).prints("no newline").finishes();
        assertThat(job.controller.isOver()).isFalse();
        job.rank(1).finishes();

        assertThat(job.outcome()).isEqualTo(new Controller.Outcome(0, false, 0));
        assertThat(job.shown()).startsWith("no newline");
    }

    @Test
    void aDeliberateExitEndsTheJobAndIsNotRestarted() {
        ScriptedJob job = ScriptedJob.running(2);

        job.rank(1).exits(3);
        assertThat(job.rank(0).orders()).containsExactly("Terminate");
        job.rank(0).dies();

        assertThat(job.rank(1).orders()).isEmpty();
        assertThat(job.outcome()).isEqualTo(new Controller.Outcome(3, false, 1));
    }

    @Test
    void withoutProtectionADeathEndsTheJob() {
        ScriptedJob job = ScriptedJob.unprotected(2);

        job.rank(1).dies();

        assertThat(job.rank(0).orders()).containsExactly("Terminate");
        assertThat(job.told()).contains("With -Dmpi.vprotocol=pessimist it would have been restarted");
    }

    @Test
    void aHostThatCannotCarryOutAnOrderLeavesTheJobResumable() {
        ScriptedJob job = ScriptedJob.running(1);

        job.controller.onEvent(new Event.Failed("no room"), 0);
        job.rank(0).dies();

        assertThat(job.outcome()).isEqualTo(new Controller.Outcome(1, true, 0));
    }

    @Test
    void aRankIsNotLaunchedIfTheJobHasEndedMeanwhile() {
        ScriptedJob job = new ScriptedJob(1, Settings.DEFAULTS);

        job.controller.start();
        job.controller.interrupt(Controller.Interruption.SIGNAL);
        job.pass(Duration.ZERO);

        assertThat(job.rank(0).orders()).isEmpty();
        assertThat(job.outcome().status()).isEqualTo(130);
    }

    @Test
    void aDeadlockIsReportedOnlyOnceEveryRankHasConfirmedIt() {
        ScriptedJob job = ScriptedJob.running(2);

        job.rank(0).reports(new Report.Stalled(0, 7, "recv from 1"));
        job.rank(1).reports(new Report.Stalled(0, 9, "recv from 0"));
        int round = job.rank(0).lastNotice(Notice.Probe.class).round();
        job.rank(0).reports(new Report.Stalled(round, 7, "recv from 1"));
        assertThat(job.told()).isEmpty();
        job.rank(1).reports(new Report.Stalled(round, 9, "recv from 0"));

        assertThat(job.told()).contains("deadlock", "rank 0 in recv from 1", "rank 1 in recv from 0");
    }

    @Test
    void aRankThatStaysOnForItsMessagesIsDismissedBeforeADeadlockIsReported() {
        ScriptedJob job = ScriptedJob.running(2);
        job.rank(0).reports(new Report.Stalled(0, 7, "recv from 1"));
        job.rank(1).reports(new Report.Leaving()).reports(new Report.Stalled(0, 9, "send to 0"));
        int round = job.rank(0).lastNotice(Notice.Probe.class).round();
        job.rank(0).reports(new Report.Stalled(round, 7, "recv from 1"));
        job.rank(1).reports(new Report.Stalled(round, 9, "send to 0"));
        assertThat(job.rank(1).orders()).endsWith("Dismissed");

        job.rank(1).exits(0);
        assertThat(job.told()).isEmpty();
        job.rank(0)
                .reports(new Report.Stalled(
                        job.rank(0).lastNotice(Notice.Probe.class).round(), 7, "recv from 1"));
        assertThat(job.told()).contains("deadlock", "rank 1 has ended");
    }
}
