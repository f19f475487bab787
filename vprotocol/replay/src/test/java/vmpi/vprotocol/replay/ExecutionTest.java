package vmpi.vprotocol.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import vmpi.memory.Region;
import vmpi.pml.Envelope;
import vmpi.pml.Pml;
import vmpi.pml.PmlRequest;
import vmpi.pml.SendMode;
import vmpi.vprotocol.replay.SupervisorStub.Ended;

/** The engine by itself, under a protocol that only keeps lists. */
class ExecutionTest {
    private final ListPolicy policy = new ListPolicy();
    private SmallJob job;

    @BeforeEach
    void start(@TempDir Path folder) {
        job = new SmallJob(folder, 2, policy);
    }

    @AfterEach
    void stop() {
        job.close();
    }

    @Test
    void aRestartedRankReplaysItsCallsAndThenRecords() {
        job.rank(1).send(0, 10);
        job.rank(0).receive(1);
        job.rank(0).send(1, 11);

        SmallRank again = job.restart(0);
        assertThat(again.receive(1)).isEqualTo(10);
        assertThat(again.told()).isEmpty();
        again.send(1, 11);
        assertThat(again.told()).containsExactly("caught up at call 2 with 1 messages");
        assertThat(policy.loggedMessages()).isEqualTo(2);

        again.send(1, 12);
        assertThat(again.told()).endsWith("passed");
        assertThat(policy.loggedMessages()).isEqualTo(3);
    }

    @Test
    void aCallThatWasKilledAfterItsSendDoesNotSendAgain() {
        assertThatThrownBy(() -> job.rank(0)
                        .pml()
                        .send(Region.of(new int[] {1}), 1, SmallRank.TAG, SmallRank.CONTEXT, SendMode.SYNCHRONOUS))
                .hasMessageContaining("would wait");

        SmallRank again = job.restart(0);
        assertThatThrownBy(() -> again.pml()
                        .send(Region.of(new int[] {1}), 1, SmallRank.TAG, SmallRank.CONTEXT, SendMode.SYNCHRONOUS))
                .hasMessageContaining("would wait");
        assertThat(again.told()).startsWith("caught up at call 1 with 0 messages");
        assertThat(policy.loggedMessages()).isEqualTo(1);
    }

    @Test
    void anActionOutsideMpiIsNotDoneAgain() {
        job.rank(0).pml().once(() -> new byte[] {1, 2});

        assertThat(job.restart(0).pml().once(() -> new byte[] {3})).containsExactly(1, 2);
    }

    @Test
    void anotherCallIsADivergence() {
        job.rank(0).pml().once(() -> new byte[0]);

        assertThatThrownBy(job.restart(0).pml()::progress)
                .hasMessageStartingWith("fallback: rank 0 diverged from its log in call 1")
                .hasMessageEndingWith("Likely causes: the test.");
    }

    @Test
    void aCallThatLeavesNoEventIsStillCompared() {
        job.rank(0).post(1);

        assertThatThrownBy(() -> job.restart(0).post(0)).hasMessageContaining("is not the one that it had made");
    }

    @Test
    void endingEarlyIsADivergence() {
        job.rank(0).send(1, 1);

        assertThatThrownBy(job.restart(0)::finish).hasMessageContaining("it ends, where it had gone on to call 1");
    }

    @Test
    void anOfflineReplayEndsAtTheFirstCallThatItsLogLacks() {
        job.rank(0).send(1, 1);

        SmallRank offline = job.replayOffline(0);
        offline.send(1, 1);
        assertThatThrownBy(() -> offline.send(1, 2))
                .hasMessageStartingWith("status 0: rank 0 has reached the end of its log, after 1 calls");
        assertThat(policy.loggedMessages()).isEqualTo(1);
    }

    @Test
    void aRestartedRankReplaysItsSetUpAndJumpsToItsNewestCheckpoint() {
        SmallRank first = job.rank(0);
        first.send(1, 0);
        assertThat(first.restore()).isEmpty();
        for (int step = 1; step <= 3; step++) {
            first.save(step);
            first.send(1, step);
        }

        SmallRank again = job.restart(0);
        again.send(1, 0);
        assertThat(again.restore()).contains(3L);
        again.send(1, 3);
        assertThat(again.told()).containsExactly("caught up at call 2 with 0 messages");
    }

    @Test
    void aSetUpThatGrowsIsADivergence() {
        job.rank(0).restore();
        job.rank(0).send(1, 1);
        job.rank(0).save(1);

        assertThatThrownBy(() -> job.restart(0).send(1, 1)).hasMessageContaining("its set-up makes more calls");
    }

    @Test
    void damageTakesTheFallbackWhicheverCallFindsIt() {
        SmallRank rank = job.rank(0);
        Pml pml = rank.pml();
        PmlRequest[] posted = {rank.post(1)};
        Envelope found = new Envelope();
        rank.restore();
        policy.damage();

        List<Runnable> calls = List.of(
                () -> rank.send(1, 1),
                () -> pml.isend(Region.of(new int[1]), 1, 0, 0, SendMode.STANDARD),
                () -> rank.receive(1),
                pml::progress,
                () -> pml.probe(1, 0, 0, found),
                () -> pml.iprobe(1, 0, 0, found),
                () -> pml.mprobe(1, 0, 0, found),
                () -> pml.improbe(1, 0, 0, found),
                () -> pml.test(posted[0]),
                () -> pml.waitFor(posted[0]),
                () -> pml.testAll(posted, 1),
                () -> pml.waitAll(posted, 1),
                () -> pml.testAny(posted, 1),
                () -> pml.waitAny(posted, 1),
                () -> pml.testSome(posted, 1, new int[1]),
                () -> pml.waitSome(posted, 1, new int[1]));
        assertThat(calls)
                .allSatisfy(call -> assertThatThrownBy(call::run)
                        .isInstanceOf(Ended.class)
                        .hasMessage("fallback: a log that rank 0 needs is damaged: the list is torn."));
    }
}
