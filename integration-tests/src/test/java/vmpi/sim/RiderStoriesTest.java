package vmpi.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.pml.Pml.ANY_SOURCE;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import vmpi.comm.Mode;

/** Choices that ride with messages, in place of a round trip to the keeper. */
class RiderStoriesTest {
    @Test
    void sendsAfterAWildcardSeldomWaitForTheCopy() {
        int rounds = 300;
        try (Story story = Story.onHostsOfTheirOwn(2)) {
            long before = story.job().tally.get("batches copied");
            for (int round = 0; round < rounds; round++) {
                story.rank(0).send(1, "ping " + round);
                story.rank(1).receive(ANY_SOURCE).send(0, "pong " + round);
                story.rank(0).receive(ANY_SOURCE);
            }
            assertThat(story.job().tally.get("batches copied") - before).isBetween(2L, rounds / 10L);

            List<String> seen = List.copyOf(story.rank(1).seen());
            story.destroyHost(1);
            assertThat(story.rank(1).seen()).isEqualTo(seen);
            assertThat(story.told()).doesNotContain("whole job");
            story.end();
        }
    }

    @Test
    void aMovedRankTakesItsChoicesBackFromTheReceiver() {
        try (Story story = Story.onHostsOfTheirOwn(4)) {
            chooseAndTell(story);
            take(story);

            story.destroyHost(0);
            assertChoseAgain(story);
        }
    }

    @Test
    void aReceiverThatReadsTheMessageFromTheLogGetsTheChoicesToo() {
        try (Story story = Story.onHostsOfTheirOwn(4)) {
            chooseAndTell(story);
            story.rank(0).freeze();
            assertThat(story.rank(1).crash().receive(0).seen()).containsExactly("chose b, c");

            story.destroyHost(0);
            assertChoseAgain(story);
        }
    }

    @Test
    void aHolderHasTheChoicesCopiedBeforeItTellsAThirdRank() {
        try (Story story = new Story(Plan.plain(4, true, 1 << 30, Set.of()).withHosts(2))) {

            chooseAndTell(story);
            take(story);
            story.rank(1).does(me -> me.send(2, me.seen.get(0), Mode.STANDARD));
            assertThat(story.rank(2).receive(1).seen()).containsExactly("chose b, c");

            story.destroyHost(0);
            assertChoseAgain(story);
        }
    }

    @Test
    void aThirdRankIsNotShownChoicesThatDependOnWhatTheirMakerHolds() {
        try (Story story = new Story(Plan.plain(4, true, 1 << 30, Set.of()).withHosts(2))) {
            for (int round = 0; round < 4; round++) {
                if (round == 3) {
                    story.allDo(me -> me.node().stabilize());
                    story.rank(0).send(2, "unread");
                }
                story.rank(3).send(1, "a");
                story.rank(1).receive(ANY_SOURCE).send(0, "b");
                story.rank(0).receive(ANY_SOURCE);
                while (!story.rank(0).isDone()) {
                    story.rank(1).progress();
                }
                story.rank(0).send(1, "c");
                take(story);
            }
            assertThat(story.rank(2).crash().receive(0).seen()).containsExactly("unread");

            story.destroyHost(0);
            assertThat(story.told()).doesNotContain("whole job");
            story.end();
        }
    }

    /** Rank 0 takes rank 2's message before rank 3's, and tells rank 1. The rounds before that make the items for riders, which are copied at once. */
    private static void chooseAndTell(Story story) {
        for (int round = 0; round < 3; round++) {
            story.rank(2).send(0, "a");
            story.rank(0).receive(ANY_SOURCE).send(1, "one");
            take(story);
        }
        story.rank(1).does(me -> me.seen.clear()).does(me -> me.node().stabilize());
        story.rank(0).does(me -> me.seen.clear());

        story.rank(2).send(0, "b");
        story.rank(0).receive(ANY_SOURCE);
        story.rank(3).send(0, "c");
        long before = story.job().tally.get("batches copied");
        story.rank(0).receive(ANY_SOURCE).does(me -> me.send(1, "chose " + String.join(", ", me.seen), Mode.STANDARD));
        assertThat(story.job().tally.get("batches copied")).isEqualTo(before);
    }

    /** The transport's queue is short, so the sender has to push the pieces through. */
    private static void take(Story story) {
        story.rank(1).receive(0);
        while (!story.rank(1).isDone()) {
            story.rank(0).progress();
        }
    }

    private static void assertChoseAgain(Story story) {
        assertThat(story.rank(0).seen()).containsExactly("b", "c");
        assertThat(story.told()).doesNotContain("whole job");
        story.end();
    }
}
