package vmpi.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import vmpi.sim.FileCall.Verb;
import vmpi.vprotocol.log.Ledger;

/** Hard cases of files. At each story's end the oracle checks every answer and every file, and that the job never restarted. */
class FileStoriesTest {
    private static final String NAME = "results";
    private static final String ALMOST_A_PAGE = "x".repeat(SimChannel.PAGE_BYTES - 2);

    @ParameterizedTest
    @EnumSource(names = {"CHANGE_FILE", "NEXT_PAGE", "FILE_CHANGED"})
    void anAppendInDoubtIsMadeOnce(Step step) {
        try (Story job = Story.withFiles(1)) {
            job.rank(0).files(call(Verb.OPEN_TO_APPEND, ""), call(Verb.WRITE, ALMOST_A_PAGE));
            job.rank(0).crashAt(step).files(call(Verb.WRITE, "abcd"));
            endAfter(1, job);
            assertThat(text(job)).isEqualTo(ALMOST_A_PAGE + "abcd");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CHANGE_FILE", "FILE_CHANGED"})
    void aRenameInDoubtSucceedsOnce(Step step) {
        try (Story job = Story.withFiles(1)) {
            job.rank(0).files(call(Verb.CREATE, "old"), FileCall.of(Verb.CREATE, "draft", 0, "new".getBytes(UTF_8)));
            job.rank(0).crashAt(step).files(FileCall.rename("draft", NAME));
            endAfter(1, job);
            assertThat(text(job)).isEqualTo("new");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CHANGE_FILE", "FILE_CHANGED"})
    void anExclusiveCreationInDoubtSucceedsOnce(Step step) {
        try (Story job = Story.withFiles(1)) {
            job.rank(0).files(FileCall.of(Verb.MAKE_FOLDER, "first"));
            job.rank(0).crashAt(step).files(call(Verb.CREATE, "mine"), call(Verb.CREATE, "again"));
            endAfter(1, job);
            assertThat(text(job)).isEqualTo("mine");
        }
    }

    /** The second kill comes one step later each time, until the replacement has got through {@code Init}. */
    @ParameterizedTest
    @EnumSource(names = {"NEXT_PAGE", "FILE_CHANGED"})
    void aRankThatIsKilledAgainWhileItSettlesADoubtStillAppendsOnce(Step step) {
        boolean[] starting = {true};
        for (int kills = 0; starting[0]; kills++) {
            try (Story job = Story.withFiles(1)) {
                int spared = kills;
                job.rank(0).files(call(Verb.OPEN_TO_APPEND, ""), call(Verb.WRITE, ALMOST_A_PAGE));
                job.job().scheduler.setTrap(step, () -> {
                    job.rank(0).process().kill();
                    afterStores(spared, job, () -> {
                        starting[0] = !job.rank(0).process().hasInitialized();
                        job.rank(0).process().kill();
                    });
                });
                job.rank(0).files(call(Verb.WRITE, "abcd"));
                endAfter(2, job);
                assertThat(text(job)).isEqualTo(ALMOST_A_PAGE + "abcd");
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CHANGE_FILE", "FILE_CHANGED"})
    void anAppendInDoubtIsLookedForWhereItsFileHasBeenRenamedTo(Step step) {
        try (Story job = Story.withFiles(1)) {
            job.rank(0).files(call(Verb.OPEN_TO_APPEND, ""), call(Verb.WRITE, "a"), FileCall.rename(NAME, "rolled"));
            job.rank(0).crashAt(step).files(call(Verb.WRITE, "b"));
            endAfter(1, job);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CHANGE_FILE", "FILE_CHANGED"})
    void anAppendInDoubtToADeletedFileIsNotLookedFor(Step step) {
        try (Story job = Story.withFiles(1)) {
            job.rank(0).files(call(Verb.OPEN_TO_APPEND, ""), call(Verb.WRITE, "a"), call(Verb.DELETE, ""));
            job.rank(0).crashAt(step).files(call(Verb.WRITE, "b"));
            endAfter(1, job);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"NEXT_PAGE", "FILE_CHANGED"})
    void whatAnotherRankWroteToAnEarlierFileOfThatNameLeavesNoDoubt(Step step) {
        try (Story job = Story.withFiles(2)) {
            job.rank(0)
                    .files(call(Verb.APPEND, ALMOST_A_PAGE + "earlier"), call(Verb.DELETE, ""))
                    .send(1, "your turn");
            job.rank(1).receive(0).files(call(Verb.OPEN_TO_APPEND, ""), call(Verb.WRITE, ALMOST_A_PAGE));
            job.rank(1).crashAt(step).files(call(Verb.WRITE, "abcd"));
            endAfter(1, job);
        }
    }

    @Test
    void theSameBytesFromAnotherRankAtThatMomentRestartTheJob() {
        try (Story job = Story.withFiles(2)) {
            job.job().oracle.planted(Trouble.DAMAGED_LOG);
            job.rank(0).files(call(Verb.OPEN_TO_APPEND, ""));
            job.rank(1).files(call(Verb.OPEN_TO_APPEND, ""), call(Verb.WRITE, "same"));
            job.job()
                    .scheduler
                    .setTrap(Step.CHANGE_FILE, () -> job.rank(1).process().fiber.setFrozen(true));
            job.rank(1).files(call(Verb.WRITE, "same"));
            job.rank(0).files(call(Verb.WRITE, "same"));
            job.rank(1).crash();
            job.end();
            assertThat(job.told()).contains("to which others append too");
        }
    }

    @Test
    void aFileThatWasRenamedWhileOpenIsNotMissedOnAnotherHost() {
        try (Story job =
                new Story(Plan.plain(2, true, 1 << 30, Set.of()).withHosts(2).withFiles())) {
            job.rank(0)
                    .files(call(Verb.OPEN_EMPTIED, ""), call(Verb.WRITE, "a"), FileCall.rename(NAME, "rolled"))
                    .send(1, "a");
            new HostFaults(job.job(), new SplittableRandom(1)).lose(0, true);
            job.rank(1).receive(0);
            job.end();
            assertThat(job.told()).contains("rank 0 has recovered").doesNotContain("whole job");
        }
    }

    /** The second kill comes one step later each time, until the replacement has made its next append. */
    @Test
    void anAppendInDoubtIsNeverTakenForSomeoneElsesByARestart() {
        boolean[] appending = {true};
        for (int stores = 0; appending[0]; stores++) {
            try (Story job = Story.withFiles(1)) {
                job.rank(0).files(call(Verb.OPEN_TO_APPEND, ""), call(Verb.WRITE, "a"));
                job.job().volume.passAMinute();
                job.rank(0).crashAt(Step.FILE_CHANGED).files(call(Verb.WRITE, "b"));
                job.job().oracle.planted(Trouble.DAMAGED_LOG);
                afterStores(stores, job, () -> {
                    appending[0] = text(job).equals("ab");
                    job.rank(0).process().kill();
                    job.job().storage.folder(0).items().remove(Ledger.NAME);
                });
                job.rank(0).files(call(Verb.WRITE, "c"));
                job.end();
                assertThat(job.told()).contains("restarting the whole job from the top");
            }
        }
    }

    @Test
    void aReplacementSavesNoCheckpointAheadOfWhatItsPredecessorHadFoundInFiles() {
        try (Story job = Story.withFiles(2)) {
            boolean[] isDue = {false};
            job.allDo(me -> me.checkpoints().restore());
            job.rank(0).send(1, "a").does(me -> {
                if (isDue[0]) me.save(true);
            });
            job.rank(0).files(FileCall.of(Verb.STAT, NAME));
            job.rank(1).receive(0).files(call(Verb.CREATE, "late"));
            isDue[0] = true;
            job.rank(0).crash();
            endAfter(1, job);
        }
    }

    private static void afterStores(int count, Story job, Runnable action) {
        job.job().scheduler.setTrap(Step.STORE, count == 0 ? action : () -> afterStores(count - 1, job, action));
    }

    private static void endAfter(int crashes, Story job) {
        job.end();
        assertThat(job.told().lines())
                .filteredOn(line -> line.contains("died of signal"))
                .hasSize(crashes);
    }

    private static FileCall call(Verb verb, String text) {
        return FileCall.of(verb, NAME, 0, text.getBytes(UTF_8));
    }

    private static String text(Story job) {
        return new String(job.job().volume.tree().get(NAME).bytes(), UTF_8);
    }
}
