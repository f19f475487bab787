package vmpi.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import vmpi.comm.Mode;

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

    @Test
    void aRankThatMustFreeSpaceKeepsTheRoundBeforeUntilAllHaveSaved() {
        try (Story job = withRankZerosLogHalfFull()) {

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
        try (Story job = withRankZerosLogHalfFull()) {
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

    private static Story withRankZerosLogHalfFull() {
        Story job = new Story(Plan.plain(3, true, 12_000, Set.of()).withImages());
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
