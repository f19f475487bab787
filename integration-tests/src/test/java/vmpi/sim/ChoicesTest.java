package vmpi.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.handle.Constants.ANY_SOURCE;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import vmpi.comm.Communicator;
import vmpi.comm.Communicators;
import vmpi.comm.Mode;
import vmpi.datatype.Basic;
import vmpi.datatype.TypeMap;
import vmpi.op.Builtin;

/** A story for each of the rules about choices. */
class ChoicesTest {
    private static final int OTHER_TAG = 1;

    @Test
    void aWildcardIsLoggedWhenItMatchesInsideAnUnrelatedCall() {
        try (Story job = Story.pessimist(3)) {
            job.rank(1).post(ANY_SOURCE);
            job.rank(0).send(1, "a");
            job.rank(1).progress();
            job.rank(2).send(1, "b");
            job.rank(1).crash().await().receive(ANY_SOURCE);
            assertThat(job.rank(1).seen()).containsExactly("a", "b");
            job.end();
        }
    }

    @Test
    void aMatchIsStableBeforeItIsAcknowledged() {
        try (Story job = Story.pessimist(3)) {
            job.rank(0).does(me -> me.send(1, "a", Mode.SYNCHRONOUS));
            job.rank(1).freezeAfter(Step.SEND);
            job.rank(1).receive(ANY_SOURCE);
            assertThat(job.rank(0).isDone()).isTrue();
            job.rank(2).send(1, "b");
            job.rank(1).crash().receive(ANY_SOURCE);
            assertThat(job.rank(1).seen()).containsExactly("a", "b");
            job.end();
        }
    }

    @Test
    void shortSendsThatNeedNoRequestStillCannotRunFarAheadOfTheirReceiver() {
        try (Story job = Story.pessimist(2)) {
            int messages = 600;
            job.rank(0)
                    .does(me -> IntStream.range(0, messages).forEach(i -> {
                        me.start(me.world()
                                .everyone()
                                .messages()
                                .iSend(new byte[1], 1, TypeMap.BYTE, 1, 0, Mode.STANDARD));
                        me.await();
                    }));
            job.rank(1).progress();
            assertThat(job.rank(0).isDone()).isFalse();

            job.rank(1)
                    .does(me ->
                            IntStream.range(0, messages).forEach(i -> me.post(0).await()));
            job.rank(0).crash();
            assertThat(job.rank(1).seen()).hasSize(messages);
            job.end();
        }
    }

    @Test
    void aCancelThatWonWinsAgainThoughItsMessageIsInTheLog() {
        try (Story job = Story.pessimist(2)) {
            job.rank(1).post(0).does(Actor::cancel).await();
            job.rank(0).send(1, "late");
            job.rank(1).receive(0).crash();
            assertThat(job.rank(1).seen()).containsExactly("cancelled", "late");
            job.end();
        }
    }

    @Test
    void aCancelledSendStaysCancelledWhicheverEndIsReplayed() {
        try (Story job = Story.pessimist(2)) {
            byte[] tooLong = new byte[100];
            job.rank(1).does(me -> me.post(0, OTHER_TAG));
            job.rank(0)
                    .does(me -> me.start(me.world()
                            .everyone()
                            .messages()
                            .iSend(tooLong, tooLong.length, Player.BYTE, 1, 0, Mode.STANDARD)));
            job.rank(1).await();
            job.rank(0).crash().does(Actor::cancel).await();
            job.rank(0).does(me -> me.send(1, OTHER_TAG, "go", Mode.STANDARD)).send(1, "instead");
            job.rank(1).receive(0).crash();
            job.rank(0).crash();
            assertThat(job.rank(0).seen()).containsExactly("cancelled");
            assertThat(job.rank(1).seen()).containsExactly("go", "instead");
            job.end();
        }
    }

    @Test
    void aMatchIsAppliedInTheCallThatFirstMadeIt() {
        try (Story job = Story.pessimist(2)) {
            job.rank(1).does(me -> me.post(0, OTHER_TAG)).post(ANY_SOURCE);
            job.rank(1).does(Actor::cancel).await();
            job.rank(0)
                    .does(me -> me.send(1, OTHER_TAG, "too late", Mode.STANDARD))
                    .send(1, "a");
            job.rank(1).await().crash();
            job.rank(1).does(me -> me.post(0, OTHER_TAG)).await();
            assertThat(job.rank(1).seen()).containsExactly("cancelled", "a", "too late");
            job.end();
        }
    }

    @Test
    void aMissMissesAgainAndAHitGetsItsMessage() {
        try (Story job = Story.pessimist(2)) {
            job.rank(1).does(me -> me.iProbe(0));
            job.rank(0).send(1, "a");
            job.rank(1).does(me -> me.iProbe(0)).receive(0).crash();
            assertThat(job.rank(1).seen()).containsExactly("miss", "hit", "a");
            job.end();
        }
    }

    @Test
    void missesAfterTheLastHitAreKnownFromThePositionAlone() {
        try (Story job = Story.pessimist(2)) {
            job.rank(1).does(me -> IntStream.range(0, 1_000).forEach(look -> me.iProbe(0)));
            job.rank(0).send(1, "a");
            job.rank(1).crash();
            assertThat(job.rank(1).seen()).hasSize(1_000).containsOnly("miss");
            assertThat(job.job().storage.archivedBytes(1)).isZero();
            job.rank(1).receive(0);
            job.end();
        }
    }

    @Test
    void aLiveMissPausesOnlyWhileARankRecovers() {
        try (Story job = Story.pessimist(2)) {
            job.rank(0).does(me -> me.iProbe(1));
            assertThat(job.rank(0).process().pauses).isZero();

            boolean[] slow = {false};
            job.rank(1).does(me -> me.node().await(() -> !slow[0])).does(me -> me.iProbe(0));
            slow[0] = true;
            job.rank(1).crash();
            job.rank(0).does(me -> me.iProbe(1));
            assertThat(job.rank(0).process().pauses).isOne();

            slow[0] = false;
            job.rank(1).thaw();
            job.rank(0).does(me -> me.iProbe(1));
            assertThat(job.rank(0).process().pauses).isOne();
            assertThat(job.rank(1).process().pauses).isZero();
        }
    }

    @Test
    void aRoundOfABackgroundCollectiveIsSentInTheSameCallAgain() {
        try (Story job = Story.pessimist(4)) {
            for (int rank = 0; rank < 4; rank++) {
                job.rank(rank)
                        .does(me -> me.start(
                                me.world().everyone().collectives().barrier().start()));
            }
            job.rank(0).does(me -> me.send(1, "a", Mode.SYNCHRONOUS)).send(2, "b");
            job.rank(1).await().receive(0);
            job.rank(2).await().receive(0);
            job.rank(3).await();
            job.rank(0).crash().await();
            job.end();
            assertThat(job.told()).contains("rank 0 has recovered");
        }
    }

    @Test
    void blockingCollectivesAndNewCommunicatorsMakeNoChoice() {
        try (Story job = Story.senderBased(3)) {
            for (int rank : new int[] {2, 1, 0}) {
                double[] term = {new double[] {1e16, 1, -1e16}[rank]};
                job.rank(rank).does(me -> {
                    Communicator copy = Communicators.duplicate(me.world().everyone());
                    double[] sum = new double[1];
                    copy.collectives()
                            .allReduce(term, sum, 1, Basic.DOUBLE.newType(), Builtin.SUM)
                            .run();
                    me.seen.add(copy.context() + ": " + sum[0]);
                });
            }
            job.rank(0).crash();
            assertThat(job.rank(0).seen()).hasSize(1).isEqualTo(job.rank(2).seen());
            assertThat(job.told()).doesNotContain("has recovered");
            job.end();
            assertThat(job.told()).contains("rank 0 has recovered").doesNotContain("cannot be replayed");
        }
    }
}
