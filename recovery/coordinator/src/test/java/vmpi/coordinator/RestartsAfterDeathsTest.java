package vmpi.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import vmpi.control.Notice;
import vmpi.control.Report;
import vmpi.mca.Settings;
import vmpi.vprotocol.job.LoggedProgress;

/** Deaths, and what the controller does about them. */
class RestartsAfterDeathsTest {
    @Test
    void onlyTheDeadRankIsRestartedAndTheOthersAreTold() {
        ScriptedJob job = ScriptedJob.running(2);

        job.rank(1).dies();

        assertThat(job.rank(1).orders()).containsExactly("Launch");
        assertThat(job.rank(1).launch().incarnation()).isEqualTo(1);
        assertThat(job.savedIncarnations).containsExactly(0, 1);
        assertThat(job.rank(0).orders()).containsExactly("Restarted");

        job.rank(1).connects().reports(new Report.CaughtUp(5, 2)).reports(new Report.Passed());

        assertThat(job.rank(0).orders()).containsExactly("AllCaughtUp");
        assertThat(job.told()).contains("rank 1 died of signal 9; restarting it", "rank 1 has recovered");
    }

    @Test
    void whatAReplayPrintsAgainIsShownOnce() {
        ScriptedJob job = ScriptedJob.running(1);

        job.rank(0).prints("one\n").dies();
        job.rank(0).connects().prints("one\n").prints("two\n");

        assertThat(job.shown()).isEqualTo("one\ntwo\n");
    }

    @Test
    void aReplayThatPrintsSomethingElseRestartsTheWholeJob() {
        ScriptedJob job = ScriptedJob.running(2);

        job.rank(0).prints("one\n").dies();
        job.rank(0).connects().prints("other\n");

        assertThat(job.rank(1).orders()).containsExactly("Restarted", "Kill");
        assertThat(job.shown()).isEqualTo("one\n");
    }

    @Test
    void theWholeJobIsRestartedOnlyOnceEveryRankIsDead() {
        ScriptedJob job = ScriptedJob.running(2);
        job.logs.obstacle = "its log is damaged";
        job.logs.checkpoints = 1;

        job.rank(1).dies();

        assertThat(job.rank(0).orders()).containsExactly("Kill");
        assertThat(job.rank(1).orders()).isEmpty();

        job.rank(0).dies();

        assertThat(job.rank(0).orders()).containsExactly("Launch");
        assertThat(job.rank(1).orders()).containsExactly("Launch");
        assertThat(job.told()).contains("its log is damaged", "restarting the whole job from its checkpoints");
    }

    @Test
    void aCheckpointThatCannotBeReachedIsNotTriedAgain() {
        ScriptedJob job = ScriptedJob.running(1);
        job.logs.obstacle = "its log is damaged";
        job.logs.checkpoints = 1;

        job.rank(0).dies();
        job.rank(0)
                .connects()
                .reports(new Report.ReplayFailed("the set-up differs"))
                .ends(1);

        assertThat(job.told()).containsSubsequence("from its checkpoints", "the set-up differs", "from the top");
    }

    @Test
    void restartsAreLimitedOnlyWhileTheyMakeNoProgress() {
        ScriptedJob job = new ScriptedJob(1, Settings.DEFAULTS.with(RecoveryPolicy.MAX_RESTARTS, 1))
                .protect()
                .start()
                .initAll();

        job.rank(0).dies().connects();
        job.logs.calls = 10;
        job.rank(0).dies().connects();
        assertThat(job.controller.isOver()).isFalse();
        job.rank(0).dies();

        assertThat(job.outcome().status()).isEqualTo(ScriptedJob.KILLED);
        assertThat(job.told()).contains("after 1 restarts that made no progress");
    }

    @Test
    void aRankThatStaysSilentIsKilled() {
        ScriptedJob job = new ScriptedJob(2, Settings.DEFAULTS.with(RecoveryPolicy.STOPPED_TIMEOUT, "10s"))
                .protect()
                .start()
                .initAll();

        runWithOnlyRankZero(job, 12);

        assertThat(job.rank(0).orders()).isEmpty();
        assertThat(job.rank(1).orders()).containsExactly("Kill");
    }

    @Test
    void aRankThatIsStoppedForAMinuteIsNamedOnce() {
        ScriptedJob job = ScriptedJob.unprotected(2);

        runWithOnlyRankZero(job, 55);
        assertThat(job.told()).isEmpty();
        runWithOnlyRankZero(job, 200);

        assertThat(job.told()).hasLineCount(1).contains("rank 1 has been stopped");
        assertThat(job.rank(1).orders()).isEmpty();
    }

    @Test
    void suspendingTheWholeJobKillsNobody() {
        ScriptedJob job = new ScriptedJob(2, Settings.DEFAULTS.with(RecoveryPolicy.STOPPED_TIMEOUT, "10s"))
                .protect()
                .start()
                .initAll();

        runWithOnlyRankZero(job.pass(Duration.ofHours(5)), 1);

        assertThat(job.rank(1).orders()).isEmpty();
        assertThat(job.told()).isEmpty();
    }

    private static void runWithOnlyRankZero(ScriptedJob job, int seconds) {
        for (int step = 0; step < 10 * seconds; step++) {
            job.pass(Duration.ofMillis(100)).rank(0).reports(new Report.Heartbeat());
        }
    }

    @Test
    void chaosWaitsUntilItsLastVictimHasRecovered() {
        ScriptedJob job = new ScriptedJob(2, Settings.DEFAULTS, "every=1ms,rank=0", "every=1ms,rank=1")
                .protect()
                .start()
                .initAll();

        job.pass(Duration.ofSeconds(1)).pass(Duration.ofSeconds(1));
        assertThat(job.rank(0).orders()).containsExactly("Kill");
        job.rank(0).dies();
        job.pass(Duration.ofSeconds(1));

        assertThat(job.rank(1).orders()).containsExactly("Restarted");
    }

    @Test
    void aResumedJobReplaysEveryRankInANewIncarnation() {
        ScriptedJob job = new ScriptedJob(2, Settings.DEFAULTS).protect();

        job.controller.resume(OptionalInt.empty());
        job.pass(Duration.ZERO);

        Notice.Welcome welcome = job.rank(0).connects().lastNotice(Notice.Welcome.class);
        assertThat(welcome.incarnations()).containsExactly(1, 1);
        assertThat(welcome.anyRecovering()).isTrue();
    }

    @Test
    void aScriptMayAskForProtectionWhenItsJvmConnects() {
        ScriptedJob job = new ScriptedJob(1, Settings.DEFAULTS).start();

        job.rank(0).connects(Map.of("mpi.vprotocol", "pessimist")).dies();

        assertThat(job.rank(0).orders()).containsExactly("Launch", "Welcome", "Launch");
    }

    @Test
    void survivorsLearnWhereALostRankHasGoneBeforeTheyLearnOfItsRestart() {
        ScriptedJob job = ScriptedJob.running(2);

        job.lose("h1");

        assertThat(job.rank(0).orders()).containsExactly("Layout", "Restarted");
        assertThat(job.rank(1).orders()).containsExactly("Launch");
        assertThat(job.fences).containsExactly(1);
        assertThat(job.told()).contains("host h1 is lost: it is silent. Moving rank 1 to spare.");
    }

    @Test
    void aRankThatIsWaitingToBeLaunchedIsMovedButDoesNotDieAgain() {
        ScriptedJob job = ScriptedJob.running(2);

        job.controller.onEvent(Event.Ended.of(1, ScriptedJob.KILLED, LoggedProgress.NONE), 0);
        job.lose("h1");

        assertThat(job.rank(1).orders()).containsExactly("Launch");
        assertThat(job.fences).containsExactly(job.rank(1).launch().incarnation());
    }

    @Test
    void aBrokenConnectionIsMadeAnewUnlessADeathExplainsIt() {
        ScriptedJob job = ScriptedJob.running(3);

        job.rank(0).reports(new Report.Broken(1, 0, 0, "reset")).reports(new Report.Broken(2, 0, 0, "reset"));
        job.rank(2).dies();
        job.pass(Duration.ofSeconds(1));

        assertThat(job.rank(0).lastNotice(Notice.Severed.class).other()).isEqualTo(1);
        assertThat(job.rank(0).orders()).containsExactly("Restarted", "Severed");
    }
}
