package vmpi.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import vmpi.comm.Mode;
import vmpi.datatype.TypeMap;
import vmpi.request.Transfer;
import vmpi.vprotocol.capture.strand.ClockKind;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.store.JournalReader;

/** Images go to disk while the ranks run on, and a power cut must still find some that agree. */
class ImageStoriesTest {
    private static final int ROUNDS = 4;
    private static final int PAUSES_IN_A_MINUTE = 240;

    @Test
    void aPowerCutBeforeTheNewestImagesAreOnDiskGoesBackOneRound() {
        try (Story job = afterRounds()) {
            cutPower(job);
            assertThat(job.told()).doesNotContain("from the top");
            assertThat(job.rank(1).seen()).containsExactly("step " + (ROUNDS - 1));
            job.end();
        }
    }

    @Test
    void aRankThatSavesAloneFirstForcesTheImagesOfTheOthers() {
        try (Story job = afterRounds()) {
            job.rank(1).freeze();
            job.rank(0).does(Actor::savePoint);
            assertThat(job.job().storage.folder(0).items()).containsKey("checkpoint-" + (ROUNDS + 1));
            cutPower(job);
            assertThat(job.told()).doesNotContain("from the top");
            assertThat(job.rank(1).seen()).isEmpty();
            job.end();
        }
    }

    @Test
    void aReplacementForcesTheImageThatItStartsFromBeforeTheNextRound() {
        try (Story job = afterRounds()) {
            job.rank(1).crash();
            job.rank(0).send(1, "last");
            job.rank(1).receive(0);
            job.allDo(Actor::savePoint);
            cutPower(job);
            assertThat(job.told()).doesNotContain("from the top");
            assertThat(job.rank(1).seen()).containsExactly("last");
            job.end();
        }
    }

    @Test
    void whenTheDiskRefusesAnImageAllRanksKeepTheRoundBefore() {
        try (Story job = afterRounds()) {
            job.job().storage.folder(1).items().get("checkpoint-" + ROUNDS).isRefused = true;
            job.allDo(Actor::savePoint);
            assertThat(job.job().storage.folder(0).items()).containsKey("checkpoint-" + (ROUNDS - 1));
            assertThat(job.told()).contains("rank 1 has no room for a checkpoint");
            cutPower(job);
            assertThat(job.told()).doesNotContain("from the top");
            assertThat(job.rank(1).seen()).isEmpty();
            job.end();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aRankThatMustFreeSpaceKeepsTheRoundBeforeUntilAllHaveSaved(int hosts) {
        try (Story job = withRankZerosLogHalfFull(hosts)) {

            job.allDo(me -> me.savePoint(() -> {
                if (me.node().rank() == 2) job.rank(2).process().fiber.freezeAtNextStep();
            }));
            assertThat(job.job().storage.folder(1).items()).containsKeys("checkpoint-2", "checkpoint-3");

            job.rank(2).thaw();
            assertThat(job.job().storage.folder(1).items()).containsKeys("checkpoint-3", "checkpoint-4");
            job.end();
        }
    }

    @Test
    void aSenderWhoseLogFillsWaitsForASecondSaveHoweverLongThatTakes() {
        try (Story job = withRankZerosLogHalfFull(1)) {
            int messages = 50;
            int[] saves = {0};
            Runnable slowSecondSave = () -> {
                for (saves[0]++; saves[0] == 2 && job.rank(0).process().pauses < PAUSES_IN_A_MINUTE; ) {
                    job.rank(1).process().fiber.step(Step.LOAD);
                }
            };

            job.allDo(me -> {
                me.savePoint(me.node().rank() == 1 ? slowSecondSave : () -> {});
                for (int i = 0; i < messages; i++) {
                    if (me.node().rank() == 0) me.send(1, "x".repeat(60), Mode.STANDARD);
                    if (me.node().rank() == 1) me.post(0).await();
                }
            });

            job.end();
            assertThat(job.rank(1).seen()).hasSize(12 + messages);
            assertThat(job.told()).doesNotContain("without protection");
        }
    }

    @Test
    void messagesThatStayInFlightThroughManyRoundsSurviveAPowerCut() {
        try (Story job = afterRounds()) {
            List<String> sent =
                    IntStream.range(0, 40).mapToObj(step -> "late " + step).toList();
            sent.forEach(text -> {
                job.rank(0).send(1, text);
                job.allDo(Actor::savePoint);
            });
            cutPower(job);
            sent.forEach(text -> job.rank(1).receive(0));

            assertThat(job.told()).doesNotContain("from the top");
            assertThat(job.rank(1).seen()).isEqualTo(sent);
            job.end();
        }
    }

    @Test
    void aReplacementThatReadsNoClockAddsNothingToItsClockLog() {
        try (Story job = afterRounds()) {
            job.rank(0).does(me -> me.node().readClock(ClockKind.NANO));
            job.allDo(Actor::savePoint);
            job.rank(0).crash();
            JournalReader clocks =
                    Journal.CLOCKS.read(new SimDisk(job.job().storage, job.job().scheduler, step -> {}), 0);
            long before = clocks.end();
            job.allDo(Actor::savePoint);
            job.allDo(Actor::savePoint);

            assertThat(clocks.end()).isEqualTo(before);
            job.rank(0).crash().does(me -> me.node().readClock(ClockKind.NANO));
            job.end();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"receiver", "sender", "power"})
    void aMessageThatIsSkippedForLongHoldsNoLogBackAndIsNotLost(String lost) {
        try (Story job = afterRounds()) {
            String skipped = "early".repeat(20);
            job.rank(0)
                    .does(me -> me.start(me.world()
                            .everyone()
                            .messages()
                            .iSend(skipped.getBytes(UTF_8), skipped.length(), TypeMap.BYTE, 1, 7, Mode.STANDARD)));
            job.rank(0).does(Actor::free);
            JournalReader log =
                    Journal.PAYLOADS.read(new SimDisk(job.job().storage, job.job().scheduler, step -> {}), 0);
            long afterSkipped = log.end();
            for (int step = 0; step < ROUNDS; step++) {
                job.rank(0).send(1, "later");
                job.rank(1).receive(0);
                job.allDo(Actor::savePoint);
            }
            assertThat(log.gapEnd()).isGreaterThan(afterSkipped);

            switch (lost) {
                case "receiver" -> job.rank(1).crash();
                case "sender" -> job.rank(0).crash();
                default -> cutPower(job);
            }
            job.rank(1).does(me -> me.post(0, 7).await());

            assertThat(job.rank(1).seen()).endsWith(skipped);
            assertThat(job.told()).doesNotContain("from the top");
            job.end();
        }
    }

    /** The match of the later message is trimmed away, and lies below the count that also covers the skipped one. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aSkippedSynchronousMessageHoldsNoLogBackAndCompletesOnlyByItsMatch(int killed) {
        try (Story job = Story.pessimist(2)) {
            job.rank(0).does(me -> me.start(synchronous(me, "matched", 8)));
            job.rank(0).does(me -> me.start(synchronous(me, "skipped", 7)));
            job.rank(1).does(me -> me.checkpoints().restore());
            job.rank(0).send(1, "later").freeze();
            job.rank(1).does(me -> me.post(0, 8).await()).receive(0);
            job.rank(1).does(me -> me.save(true)).does(me -> me.save(true));
            assertThat(Ledger.peek(new SimDisk(job.job().storage, job.job().scheduler, step -> {}), 1)
                            .get(Ledger.Count.RELEASED, 0))
                    .isEqualTo(3);

            job.rank(killed).crash();
            job.rank(1).freeze();
            job.rank(0).thaw().does(Actor::await);
            assertThat(job.rank(0).isDone()).isTrue();
            job.rank(0).does(Actor::await);
            assertThat(job.rank(0).isDone()).isFalse();
            job.rank(1).thaw().does(me -> me.post(0, 7).await());

            assertThat(job.rank(0).isDone()).isTrue();
            assertThat(job.rank(1).seen()).endsWith("skipped");
            assertThat(job.told()).doesNotContain("from the top");
            job.end();
        }
    }

    /** The sender is outside MPI while one message matches and another is skipped, and the third stays unseen. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theWholeJobRestartsFromImagesInWhichSynchronousSendsWait(boolean isKilledAgain) {
        try (Story job = afterRounds()) {
            job.rank(0).does(me -> me.start(synchronous(me, "matched", 7)));
            job.rank(0).does(me -> me.start(synchronous(me, "skipped", 8)));
            job.rank(0).send(1, "later").does(me -> me.start(synchronous(me, "unseen", 9)));
            job.rank(1).does(me -> me.post(0, 7).await()).receive(0);
            for (int round = 0; round < ROUNDS; round++) job.allDo(Actor::savePoint);

            restartWholeJob(job);
            if (isKilledAgain) IntStream.of(0, 1).forEach(rank -> job.rank(rank).crash());

            assertThat(job.told()).contains("from its checkpoints").doesNotContain("from the top");
            assertThat(job.rank(0).await().isDone()).isTrue();
            for (int tag : new int[] {8, 9}) {
                assertThat(job.rank(0).await().isDone()).isFalse();
                job.rank(1).does(me -> me.post(0, tag).await());
                assertThat(job.rank(0).isDone()).isTrue();
            }
            assertThat(job.rank(1).seen()).endsWith("skipped", "unseen");
            job.end();
        }
    }

    private static void restartWholeJob(Story job) {
        job.job().oracle.planted(Trouble.DAMAGED_LOG);
        job.job().oracle.forgive();
        job.resume(() -> job.job().storage.folder(0).items().remove(Ledger.NAME));
    }

    private static Transfer synchronous(Actor me, String text, int tag) {
        return me.world()
                .everyone()
                .messages()
                .iSend(text.getBytes(UTF_8), text.length(), TypeMap.BYTE, 1, tag, Mode.SYNCHRONOUS);
    }

    @Test
    void aSenderWhoseReceiverWaitsForItsLastMessageSeldomStopsOnTheWay() {
        try (Story job = afterRounds()) {
            int messages = 100;
            long before = job.job().tally.get(Tally.STOPS);
            job.rank(1).receive(0).does(Actor::savePoint);
            job.rank(0).does(me -> {
                for (int i = 0; i < 2 * messages && !hasImage(job, ROUNDS + 1); i++) {
                    me.savePoint();
                    if (i == messages) me.send(1, "last", Mode.STANDARD);
                }
            });

            assertThat(hasImage(job, ROUNDS + 1)).isTrue();
            assertThat(job.job().tally.get(Tally.STOPS) - before).isBetween(3L, 12L);
            job.end();
        }
    }

    private static boolean hasImage(Story job, int number) {
        return job.job().storage.folder(0).items().containsKey("checkpoint-" + number);
    }

    private static Story withRankZerosLogHalfFull(int hosts) {
        Story job = new Story(Plan.plain(3, true, 12_000, Set.of()).withImages().withHosts(hosts));
        job.allDo(Actor::savePoint);
        job.allDo(Actor::savePoint);
        for (int step = 0; step < 12; step++) {
            job.rank(0).send(1, "x".repeat(500));
            job.rank(1).receive(0);
        }
        return job;
    }

    private static Story afterRounds() {
        Story job = new Story(Plan.plain(2, true, 1L << 40, Set.of()).withImages());
        for (int step = 0; step < ROUNDS; step++) {
            job.rank(0).send(1, "step " + step);
            job.rank(1).receive(0);
            job.allDo(Actor::savePoint);
        }
        return job;
    }

    private static void cutPower(Story job) {
        job.job().oracle.planted(Trouble.POWER_CUT);
        job.job().oracle.forgive();
        Damage damage = new Damage(job.job().storage, new SplittableRandom(1));
        job.resume(() -> IntStream.of(0, 1).forEach(damage::loseAllThatIsNotForced));
    }
}
