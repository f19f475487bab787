package vmpi.pml.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static vmpi.pml.Pml.ANY_SOURCE;
import static vmpi.pml.Pml.ANY_TAG;
import static vmpi.pml.SendMode.STANDARD;
import static vmpi.pml.SendMode.SYNCHRONOUS;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import vmpi.mca.Settings;
import vmpi.memory.Region;
import vmpi.pml.Envelope;
import vmpi.pml.Pml;
import vmpi.pml.PmlRequest;
import vmpi.rank.LocalJob;

/** Rank 0's blocking receives find rank 1's messages at the head of an open ring, where they may be taken too soon. */
class ShortcutTest {
    private static final int GREETING = 99;
    private static final long OTHER_CONTEXT = 2;

    @Test
    void aMessageWithAnotherTagOrContextIsLeftForItsOwnReceive() {
        afterSending(
                pml -> {
                    send(pml, 10, 1, 0);
                    send(pml, 20, 2, 0);
                    send(pml, 30, 2, OTHER_CONTEXT);
                    send(pml, 40, 2, 0);
                },
                pml -> {
                    assertThat(receive(pml, 1, 2, 0)).isEqualTo(20);
                    assertThat(receive(pml, 1, 2, 0)).isEqualTo(40);
                    assertThat(receive(pml, 1, 1, 0)).isEqualTo(10);
                    assertThat(receive(pml, 1, 2, OTHER_CONTEXT)).isEqualTo(30);
                });
    }

    @Test
    void aMessageThatHasLeftTheRingIsNotOvertaken() {
        afterSending(pml -> IntStream.of(10, 20).forEach(value -> send(pml, value, 1, 0)), pml -> {
            pml.probe(1, 1, 0, new Envelope());
            assertThat(receive(pml, 1, ANY_TAG, 0)).isEqualTo(10);
            assertThat(receive(pml, 1, ANY_TAG, 0)).isEqualTo(20);
        });
    }

    @Test
    void aReceiveThatWasPostedEarlierComesFirst() {
        afterSending(pml -> IntStream.of(10, 20).forEach(value -> send(pml, value, 1, 0)), pml -> {
            int[] first = new int[1];
            PmlRequest posted = pml.irecv(Region.of(first), ANY_SOURCE, 1, 0);
            assertThat(receive(pml, 1, 1, 0)).isEqualTo(20);
            pml.waitFor(posted);
            assertThat(first).containsExactly(10);
        });
    }

    @Test
    void aReceiveTakesItsMessageAtOnceAfterEarlierReceivesHaveTakenTheirs() {
        afterSending(pml -> IntStream.of(10, 20, 30).forEach(value -> send(pml, value, 1, 0)), pml -> {
            int[][] got = new int[3][1];
            PmlRequest first = pml.irecv(Region.of(got[0]), 1, 1, 0);
            PmlRequest second = pml.irecv(Region.of(got[1]), 1, ANY_TAG, 0);
            assertThat(pml.recvAtOnce(Region.of(got[2]), 1, 1, 0, new Envelope()))
                    .isTrue();
            assertThat(pml.testAll(new PmlRequest[] {first, second}, 2)).isTrue();
            assertThat(got).isDeepEqualTo(new int[][] {{10}, {20}, {30}});
        });
    }

    @Test
    void noReceiveTakesAMessageAtOnceThatAWildcardOrAnOlderMessageComesBefore() {
        afterSending(pml -> IntStream.of(10, 20, 30).forEach(value -> send(pml, value, 1, 0)), pml -> {
            int[] got = new int[1];
            PmlRequest wildcard = pml.irecv(Region.of(got), ANY_SOURCE, 1, 0);
            assertThat(pml.recvAtOnce(Region.of(new int[1]), 1, 1, 0, new Envelope()))
                    .isFalse();
            pml.waitFor(wildcard);
            assertThat(got).containsExactly(10);
            pml.probe(1, 1, 0, new Envelope());
            assertThat(pml.recvAtOnce(Region.of(new int[1]), 1, 1, 0, new Envelope()))
                    .isFalse();
            assertThat(receive(pml, 1, 1, 0)).isEqualTo(20);
        });
    }

    @Test
    void aWaitForALaterReceiveGivesEachMessageToTheOldestThatItMatches() {
        afterSending(pml -> IntStream.of(2, 1, 1).forEach(tag -> send(pml, 10 * tag, tag, 0)), pml -> {
            int[][] got = new int[3][1];
            pml.irecv(Region.of(got[0]), 1, 1, 0);
            pml.irecv(Region.of(got[1]), 1, 2, 0);
            pml.waitFor(pml.irecv(Region.of(got[2]), 1, ANY_TAG, 0));
            assertThat(got).isDeepEqualTo(new int[][] {{10}, {20}, {10}});
        });
    }

    @Test
    void aMessageThatIsTooLongStopsAtTheEndOfTheRegion() {
        afterSending(pml -> pml.send(Region.of(new int[] {1, 2}), 0, 1, 0, STANDARD), pml -> {
            int[] got = new int[2];
            Envelope envelope = new Envelope();
            pml.recv(Region.of(got).narrow(0, Integer.BYTES), 1, 1, 0, envelope);
            assertThat(envelope.length()).isEqualTo(2 * Integer.BYTES);
            assertThat(got).containsExactly(1, 0);
        });
    }

    @Test
    void aBusyRingDoesNotKeepAWildcardFromAPeerWithoutOne() {
        int count = 1000;
        afterSending(pml -> IntStream.range(0, count).forEach(value -> send(pml, value, 1, 0)), pml -> {
            send(pml, -1, 1, 0);
            int[] got = IntStream.rangeClosed(0, count)
                    .map(i -> receive(pml, ANY_SOURCE, 1, 0))
                    .toArray();
            assertThat(IntStream.of(got).limit(count / 10)).contains(-1);
            assertThat(IntStream.of(got).filter(value -> value >= 0)).isSorted().hasSize(count);
        });
    }

    @Test
    void synchronousSendsAreAnsweredAndCreditComesBack() {
        int count = 1000;
        LocalJob.run(2, Settings.DEFAULTS.with(FlowControl.LIMIT, "4k"), rank -> {
            Pml pml = rank.pml();
            for (int value = 0; value < count; value++) {
                if (rank.directory().self() == 0) {
                    assertThat(receive(pml, 1, 1, 0)).isEqualTo(value);
                    pml.send(Region.of(new int[1]), 1, 1, 0, STANDARD);
                } else {
                    boolean synchronous = value % 100 == 0;
                    PmlRequest send =
                            pml.isend(Region.of(new int[] {value}), 0, 1, 0, synchronous ? SYNCHRONOUS : STANDARD);
                    assertThat(synchronous || pml.test(send)).isTrue();
                    pml.waitFor(send);
                    pml.free(send);
                    receive(pml, 0, 1, 0);
                }
            }
        });
    }

    private static void afterSending(Consumer<Pml> sender, Consumer<Pml> receiver) {
        AtomicBoolean greeted = new AtomicBoolean();
        AtomicBoolean sent = new AtomicBoolean();
        LocalJob.run(2, rank -> {
            Pml pml = rank.pml();
            if (rank.directory().self() == 0) {
                receive(pml, 1, GREETING, 0);
                greeted.set(true);
                await().untilTrue(sent);
                receiver.accept(pml);
            } else {
                send(pml, 0, GREETING, 0);
                await().untilTrue(greeted);
                sender.accept(pml);
                sent.set(true);
            }
        });
    }

    private static void send(Pml pml, int value, int tag, long context) {
        pml.send(Region.of(new int[] {value}), 0, tag, context, STANDARD);
    }

    private static int receive(Pml pml, int source, int tag, long context) {
        int[] got = new int[1];
        pml.recv(Region.of(got), source, tag, context, new Envelope());
        return got[0];
    }
}
