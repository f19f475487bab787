package vmpi.senderbased;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import vmpi.memory.Region;
import vmpi.pml.Operation;
import vmpi.pml.Pml;
import vmpi.pml.SendMode;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.replay.SmallJob;
import vmpi.vprotocol.replay.SmallRank;

/** What the payload log makes good after a kill, and what the protocol does about choices. */
class SenderBasedProtocolTest {
    private SmallJob job;

    @BeforeEach
    void start(@TempDir Path folder) {
        job = new SmallJob(folder, 2, new SenderBasedProtocol(), Map.of(LogLimits.SEGMENT_SIZE.name(), "64k"));
    }

    @AfterEach
    void stop() {
        job.close();
    }

    @Test
    void aRestartedReceiverReadsOldAndLostMessagesFromItsSendersLog() {
        job.rank(0).send(1, 10);
        job.rank(1).receive(0);
        job.rank(0).send(1, 11);

        SmallRank again = job.restart(1);
        assertThat(again.receive(0)).isEqualTo(10);
        assertThat(again.receive(0)).isEqualTo(11);
    }

    @Test
    void aSurvivorReadsWhatADeadSenderHadLoggedAndGetsItOnce() {
        job.rank(0).send(1, 10);

        SmallRank again = job.restart(0);
        assertThat(job.rank(1).receive(0)).isEqualTo(10);
        again.send(1, 10);
        again.send(1, 11);
        assertThat(job.rank(1).receive(0)).isEqualTo(11);
    }

    @Test
    void aLostAcknowledgementIsFoundInTheReceiversLog() {
        Pml sender = job.rank(0).pml();
        Operation send = (Operation)
                sender.isend(Region.of(new int[] {10}), 1, SmallRank.TAG, SmallRank.CONTEXT, SendMode.SYNCHRONOUS);
        job.rank(1).receive(0);

        job.restart(1);
        assertThat(send.isComplete()).isFalse();
        sender.progress();
        assertThat(send.isComplete()).isTrue();
    }

    @Test
    void otherContentsAreADivergence() {
        job.rank(0).send(1, 10);

        assertThatThrownBy(() -> job.restart(0).send(1, 99))
                .hasMessageContaining("message 0 to rank 1 (tag 7, 4 bytes) has other contents");
    }

    @Test
    void theLogIsTrimmedToTheReceiversOlderCheckpointAndTheSetUpIsKept() {
        SmallRank sender = job.rank(0);
        SmallRank receiver = job.rank(1);
        sender.send(1, 42);
        receiver.receive(0);
        receiver.restore();
        sender.restore();
        for (int i = 0; i < 5000; i++) {
            sender.send(1, i);
            receiver.receive(0);
        }

        receiver.save(1);
        sender.save(1);
        assertThat(sender.log().writer(Journal.PAYLOADS).gapEnd()).isZero();
        receiver.save(2);
        sender.save(2);
        assertThat(sender.log().writer(Journal.PAYLOADS).gapEnd()).isPositive();

        SmallRank again = job.restart(1);
        assertThat(again.receive(0)).isEqualTo(42);
        assertThat(again.restore()).contains(2L);
    }

    @Test
    void aWildcardMakesARankUnreplayableAndItSaysSoOnce() {
        SmallRank chooser = job.rank(1);
        assertThat(chooser.log().isReplayable()).isTrue();

        chooser.post(Pml.ANY_SOURCE);
        assertThat(chooser.log().isReplayable()).isFalse();
        chooser.post(Pml.ANY_SOURCE);
        assertThat(chooser.told()).singleElement().asString().contains("receives from any source", "=pessimist");
    }

    @Test
    void aRankThatHasMadeAChoiceStillLogsForOthers() {
        SmallRank chooser = job.rank(0);
        chooser.pml().test(chooser.post(1));
        assertThat(chooser.log().isReplayable()).isFalse();
        chooser.send(1, 10);

        assertThat(job.restart(1).receive(0)).isEqualTo(10);
    }
}
