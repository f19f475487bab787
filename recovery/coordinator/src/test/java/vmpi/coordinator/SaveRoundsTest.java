package vmpi.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import vmpi.control.Notice;
import vmpi.control.Report;

class SaveRoundsTest {
    private final ScriptedJob job = ScriptedJob.running(3);

    @BeforeEach
    void allTakePart() {
        IntStream.range(0, 3).forEach(peer -> job.rank(peer).reports(new Report.JoinsSaves()));
    }

    @Test
    void nobodySavesUntilAllHaveStopped() {
        stop(0, 1);
        assertThat(job.rank(0).orders()).isEmpty();
        stop(2);
        assertThat(job.rank(0).orders()).containsExactly("SaveNow");
        saved(7, 0, 1, 2);
        stop(0, 1, 2);
        assertThat(job.rank(1).lastNotice(Notice.SaveNow.class).agreed()).isEqualTo(7);
    }

    @Test
    void onlyTheRankThatAnotherWaitsForIsSentOn() {
        stop(0, 1);
        int call = job.rank(2).lastNotice(Notice.SaveCalled.class).call();
        job.rank(1).orders();
        job.rank(2).reports(new Report.Waiting(call - 1, 1));
        assertThat(job.rank(1).orders()).isEmpty();
        job.rank(2).reports(new Report.Waiting(call, 1));
        assertThat(job.rank(1).orders()).startsWith("Granted");
        assertThat(job.rank(0).orders()).isEmpty();
    }

    @Test
    void oneRefusalVoidsTheRoundAndTheLastCompleteOneStands() {
        stop(0, 1, 2);
        saved(1, 0, 1, 2);
        stop(0, 1, 2);
        saved(2, 0, 1);
        saved(0, 2);
        assertThat(job.controller.agreedCheckpoints()).isEqualTo(Map.of(0, 1L, 1, 1L, 2, 1L));
    }

    @Test
    void aRankThatIsLateSavesAloneAndCallsNoNewRound() {
        stop(0, 1);
        job.pass(Duration.ofSeconds(2));
        assertThat(job.rank(0).orders()).containsExactly("SaveNow");
        saved(1, 0, 1);
        job.rank(0).orders();
        stop(2);
        assertThat(job.rank(2).orders()).endsWith("SaveNow");
        saved(1, 2);
        assertThat(job.rank(0).orders()).isEmpty();
        assertThat(job.controller.agreedCheckpoints()).isEmpty();
    }

    @Test
    void nobodyWaitsAgainForARankThatHasYetToAnswerTheLastRound() {
        stop(0, 1);
        job.pass(Duration.ofSeconds(2));
        saved(1, 0, 1);
        job.rank(0).orders();

        stop(0);
        assertThat(job.rank(0).orders()).containsExactly("SaveNow");

        saved(2, 0);
        stop(2);
        saved(2, 2);
        job.rank(0).orders();
        stop(0);
        assertThat(job.rank(0).orders()).isEmpty();
    }

    @Test
    void aDeathLetsTheOthersSaveAtOnce() {
        stop(0);
        job.rank(1).dies();
        assertThat(job.rank(0).orders()).contains("SaveNow");
    }

    @Test
    void afterASignalRanksThatHaveSavedDoNotGoOn() {
        assertThat(job.controller.saveAndInterrupt(Controller.Interruption.SIGNAL, 0))
                .isTrue();
        job.pass(Duration.ZERO);
        stop(0, 1, 2);
        saved(1, 0, 1, 2);
        assertThat(job.controller.saveAndInterrupt(Controller.Interruption.SIGNAL, 1))
                .isFalse();
        assertThat(job.rank(0).orders()).endsWith("SaveNow", "Kill");
    }

    @Test
    void aRoundCoversAllThatWasSeenOnlyIfNoRankHasSkippedAMessage() {
        stop(0, 1, 2);
        assertThat(job.rank(0).lastNotice(Notice.SaveNow.class).coversAllSeen()).isTrue();
        saved(1, 0, 1, 2);
        stop(0, 1);
        job.rank(2).reports(new Report.AtSavePoint(false));
        assertThat(job.rank(0).lastNotice(Notice.SaveNow.class).coversAllSeen()).isFalse();
        saved(2, 0, 1, 2);
        stop(0, 1);
        job.pass(Duration.ofSeconds(2));
        assertThat(job.rank(0).lastNotice(Notice.SaveNow.class).coversAllSeen()).isFalse();
    }

    private void stop(int... peers) {
        IntStream.of(peers).forEach(peer -> job.rank(peer).reports(new Report.AtSavePoint(true)));
    }

    private void saved(long checkpoint, int... peers) {
        IntStream.of(peers).forEach(peer -> job.rank(peer).reports(new Report.Saved(checkpoint)));
    }
}
