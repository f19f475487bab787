package vmpi.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import vmpi.comm.Mode;
import vmpi.datatype.TypeMap;
import vmpi.vprotocol.capture.strand.ClockKind;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;

/** Hard cases of recovery that need no choice. */
class RecoveryStoriesTest {
    private static final String LONG_TEXT = "x".repeat(300);

    @Test
    void aReplayNeedsNoHelpFromItsSender() {
        try (Story job = Story.senderBased(2)) {
            job.rank(1).receive(0);
            job.rank(0).send(1, LONG_TEXT).freeze();
            job.rank(1).crash();
            assertThat(job.rank(1).seen()).containsExactly(LONG_TEXT);
        }
    }

    @Test
    void aSenderThatDiesInMidRendezvousLeavesThePayloadInItsLog() {
        try (Story job = Story.senderBased(2)) {
            job.rank(0).send(1, LONG_TEXT).freeze();
            job.rank(1).receive(0);
            assertThat(job.rank(1).isDone()).isFalse();
            job.rank(0).crash();
            assertThat(job.rank(1).seen()).containsExactly(LONG_TEXT);
            job.end();
        }
    }

    @Test
    void aSendCompletesThoughItsReceiverNeverSeesTheOffer() {
        try (Story job = Story.senderBased(2)) {
            job.rank(1).crash().receive(0);
            job.job().scheduler.setTrap(Step.SEND, () -> job.rank(0).freeze());
            job.rank(0).send(1, LONG_TEXT);
            job.rank(1).freeze();
            job.rank(0).thaw();
            assertThat(job.rank(1).seen()).containsExactly(LONG_TEXT);
            assertThat(job.rank(0).isDone()).isTrue();
        }
    }

    @Test
    void aDamagedNewestCheckpointGivesWayToTheOneBefore() {
        try (Story job = Story.senderBased(2)) {
            job.rank(0).send(1, "a").send(1, "b").send(1, "c");
            job.rank(1).does(me -> me.checkpoints().restore());
            job.rank(1).receive(0).does(me -> me.save(true));
            job.rank(1).receive(0).does(me -> me.save(true)).receive(0);
            new Damage(job.job().storage, new SplittableRandom(1)).harmNewestCheckpoint(1);
            job.rank(1).crash();
            assertThat(job.told()).contains("checkpoint 2 is damaged");
            assertThat(job.rank(1).seen()).containsExactly("b", "c");
            job.end();
        }
    }

    @Test
    void ranksThatSaveWhenDueStayProtectedWithinASmallQuota() {
        int quotaBytes = 20_000;
        try (Story job = new Story(2, true, quotaBytes)) {
            job.rank(0).does(me -> me.checkpoints().restore());
            job.rank(1).does(me -> me.checkpoints().restore());
            for (int step = 1; step <= 500; step++) {
                job.rank(0).send(1, LONG_TEXT).does(me -> me.save(false));
                job.rank(1).receive(0).does(me -> me.save(false));
                assertThat(job.job().storage.archivedBytes(0)).isLessThan(quotaBytes);
                if (step % 70 == 0) {
                    job.rank(step / 70 % 2).crash();
                }
            }
            assertThat(job.told()).doesNotContain("is full");
            job.end();
        }
    }

    @Test
    void oneSlowReceiverDoesNotKeepItsSenderFromTrimming() {
        int quotaBytes = 20_000;
        try (Story job = new Story(3, true, quotaBytes)) {
            job.allDo(me -> me.checkpoints().restore());
            job.rank(0).send(2, "early");
            for (int step = 1; step <= 300; step++) {
                job.rank(0).send(1, LONG_TEXT).does(me -> me.save(false));
                job.rank(1).receive(0).does(me -> me.save(false));
            }
            job.rank(0).crash();
            assertThat(job.rank(2).crash().receive(0).seen()).containsExactly("early");
            assertThat(job.told()).doesNotContain("is full", "whole job");
            job.end();
        }
    }

    @Test
    void aReceiveThatTheSetUpFreedDoesNotKeepAReplacementFromSaving() {
        try (Story job = Story.senderBased(2)) {
            job.rank(0).send(1, "a");
            job.rank(1).does(me -> me.post(0).free()).progress();
            job.rank(1).does(me -> me.checkpoints().restore()).does(me -> me.save(true));
            job.rank(1).crash().does(me -> me.save(true));
            assertThat(job.job().tally.get("saves")).isEqualTo(2);
        }
    }

    @Test
    void aPowerCutThatTakesAMessageFromUnderACheckpointIsDetected() {
        try (Story job = Story.pessimist(2)) {
            job.rank(0).does(me -> me.send(1, "at " + me.node().readClock(ClockKind.NANO), Mode.STANDARD));
            job.rank(1).does(me -> me.checkpoints().restore()).receive(0);
            job.rank(1).does(me -> me.save(true)).does(me -> me.save(true));
            Damage damage = new Damage(job.job().storage, new SplittableRandom(1));
            job.job().oracle.planted(Trouble.POWER_CUT);
            job.job().oracle.forgive();
            job.resume(() -> damage.loseAllThatIsNotForced(0));
            assertThat(job.told()).contains("rank 0's log lacks its message 0");
            job.end();
        }
    }

    @Test
    void aSenderLearnsOfAMatchThatWasTrimmedJustBeforeAPowerCut() {
        try (Story job = Story.pessimist(2)) {
            job.rank(0).does(me -> me.send(1, "a", Mode.SYNCHRONOUS)).freeze();
            job.rank(1).does(me -> me.checkpoints().restore()).receive(0);
            job.rank(1).does(me -> me.save(true)).does(me -> me.save(true));
            Damage damage = new Damage(job.job().storage, new SplittableRandom(1));
            job.resume(() -> damage.loseWhatIsNotForced(1, Ledger.NAME));
            assertThat(job.rank(0).isDone()).isTrue();
            job.end();
        }
    }

    @Test
    void aMatchThatOnlyTheLedgerKeptThroughAPowerCutIsDetected() {
        try (Story job = Story.pessimist(2)) {
            job.rank(0).does(me -> me.send(1, "a", Mode.SYNCHRONOUS)).freeze();
            job.job().storage.folder(1).items().values().forEach(item -> item.durable = item.bytes.clone());
            job.rank(1).receive(0);
            Damage damage = new Damage(job.job().storage, new SplittableRandom(1));
            job.job().oracle.planted(Trouble.POWER_CUT);
            job.job().oracle.forgive();
            job.resume(() -> damage.loseWhatIsNotForced(1, Journal.EVENTS.tailName()));
            assertThat(job.told()).contains("rank 1's event log ends before a match");
            job.end();
        }
    }

    @Test
    void aPowerCutAfterATrimLeavesTheCheckpointsUsable() {
        try (Story job = Story.pessimist(2)) {
            job.rank(0).does(me -> me.checkpoints().restore());
            job.rank(1).does(me -> me.checkpoints().restore());
            for (int step = 0; step < 6; step++) {
                job.rank(0).send(1, LONG_TEXT).send(1, LONG_TEXT);
                job.rank(1).receive(0).receive(0).does(me -> me.save(true));
                job.rank(0).does(me -> me.save(true));
            }
            job.job().oracle.planted(Trouble.POWER_CUT);
            Damage damage = new Damage(job.job().storage, new SplittableRandom(1));
            job.resume(() -> IntStream.of(0, 1).forEach(damage::loseAllThatIsNotForced));
            assertThat(job.told()).doesNotContain("from the top");
            assertThat(job.rank(1).seen()).isEmpty();
            job.end();
        }
    }

    /** Its rank might otherwise end, and leave the sender with pieces that it cannot get rid of. */
    @Test
    void aReceiveThatTruncatesWaitsForAllPiecesOfItsMessage() {
        try (Story job = Story.pessimist(2)) {
            job.rank(0).send(1, "x".repeat(60)).freeze();
            job.rank(1)
                    .does(me -> assertThatThrownBy(
                                    () -> me.world().everyone().messages().recv(new byte[4], 4, TypeMap.BYTE, 0, 0))
                            .hasMessageContaining("has room for 4"));
            assertThat(job.rank(1).isDone()).isFalse();
            job.rank(0).thaw().progress();
            assertThat(job.rank(1).isDone()).isTrue();
            job.end();
        }
    }

    @Test
    void aJobThatHasRestartedFromCheckpointsWithFullLogsIsResumedByReplay() {
        try (Story job = new Story(2, true, 600, Trouble.TINY_QUOTA)) {
            job.allDo(me -> me.checkpoints().restore());
            job.rank(0).send(1, "logged");
            job.rank(1).receive(0).post(0);
            job.rank(0).send(1, "x".repeat(900));
            job.rank(1).await();
            assertThat(job.told()).contains("log is full");
            job.allDo(me -> me.save(true));
            job.rank(1).crash();
            assertThat(job.told()).contains("restarting the whole job from its checkpoints");
            job.resume(() -> {});
            assertThat(job.told()).doesNotContain("cannot be replayed");
            job.end();
        }
    }

    @Test
    void aBroadcastIsLoggedOnceAndStaysUntilItsLastReceiverHasSaved() {
        try (Story job = Story.senderBased(4)) {
            job.allDo(me -> me.checkpoints().restore());
            job.allDo(me -> me.broadcast(0, LONG_TEXT.repeat(10)));
            job.rank(2).does(me -> me.save(true)).does(me -> me.save(true));
            job.rank(0).send(3, "a").send(3, "b").does(me -> me.save(true));
            assertThat(job.job().storage.archivedBytes(0)).isBetween(3000L, 4000L);
            job.rank(1).crash();
            assertThat(job.rank(1).seen()).containsExactly(LONG_TEXT.repeat(10));
            job.rank(3).receive(0).receive(0);
            job.end();
        }
    }

    @Test
    void aRoundForcesTheMessagesInFlightAndAPowerCutGoesBackToIt() {
        try (Story job = new Story(Plan.plain(2, true, 1L << 40, Set.of()).withRounds())) {
            job.allDo(me -> me.checkpoints().restore());
            for (int step = 0; step < 4; step++) {
                job.rank(0)
                        .send(1, LONG_TEXT)
                        .send(1, LONG_TEXT)
                        .send(1, LONG_TEXT)
                        .send(1, "late " + step);
                IntStream.range(0, step == 0 ? 3 : 4)
                        .forEach(message -> job.rank(1).receive(0));
                job.allDo(me -> me.save(false));
            }
            assertThat(job.job().storage.folder(0).archives().get("payloads")).anyMatch(segment -> segment.forced < 0);
            job.job().oracle.planted(Trouble.POWER_CUT);
            Damage damage = new Damage(job.job().storage, new SplittableRandom(1));
            job.resume(() -> IntStream.of(0, 1).forEach(damage::loseAllThatIsNotForced));
            job.rank(1).receive(0);
            assertThat(job.told()).doesNotContain("from the top");
            assertThat(job.rank(1).seen()).containsExactly("late 3");
            job.end();
        }
    }
}
