package vmpi.pml.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static vmpi.pml.Pml.ANY_SOURCE;
import static vmpi.pml.Pml.ANY_TAG;
import static vmpi.pml.SendMode.STANDARD;
import static vmpi.pml.SendMode.SYNCHRONOUS;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import vmpi.btl.FragmentSizes;
import vmpi.mca.Settings;
import vmpi.memory.Region;
import vmpi.pml.Envelope;
import vmpi.pml.Pml;
import vmpi.pml.PmlRequest;
import vmpi.rank.LocalJob;

class HostPmlTest {
    private static final Settings TINY = Settings.DEFAULTS
            .with(FragmentSizes.EAGER_LIMIT, 100)
            .with(FragmentSizes.MAX_SEND_SIZE, 256)
            .with(FlowControl.LIMIT, "4k");

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void messagesOfEverySizeArriveWholeAndInOrder(boolean tiny) {
        LocalJob.run(3, tiny ? TINY : Settings.DEFAULTS, rank -> {
            Pml pml = rank.pml();
            int self = rank.directory().self();
            Random sizes = new Random(1);
            for (int round = 0; round < 300; round++) {
                int length = sizes.nextInt(1 << sizes.nextInt(19));
                int shift = round % 3;
                PmlRequest send = pml.isend(Region.of(bytes(self, length)), (self + shift) % 3, round, 0, STANDARD);
                byte[] got = new byte[length];
                Envelope envelope = new Envelope();
                int source = (self + 3 - shift) % 3;
                pml.recv(Region.of(got), source, ANY_TAG, 0, envelope);
                assertThat(envelope.tag()).isEqualTo(round);
                assertThat(Arrays.equals(got, bytes(source, length))).isTrue();
                pml.waitFor(send);
                pml.free(send);
            }
        });
    }

    @Test
    void shortSendsWaitNeitherForTheReceiveNorForTheReceiver() {
        AtomicBoolean allSent = new AtomicBoolean();
        AtomicBoolean allReceived = new AtomicBoolean();
        int count = 10_000;
        LocalJob.run(2, rank -> {
            int[] data = new int[1024];
            if (rank.directory().self() == 0) {
                for (data[0] = 0; data[0] < count; data[0]++) {
                    rank.pml().send(Region.of(data), 1, data[0], 0, STANDARD);
                }
                allSent.set(true);
                await().untilTrue(allReceived);
            } else {
                await().untilTrue(allSent);
                for (int tag = count - 1; tag >= 0; tag--) {
                    rank.pml().recv(Region.of(data), 0, tag, 0, new Envelope());
                    assertThat(data[0]).isEqualTo(tag);
                }
                allReceived.set(true);
            }
        });
    }

    @Test
    void pastItsCreditASendWaitsForItsReceive() {
        LocalJob.run(1, TINY, rank -> {
            Pml pml = rank.pml();
            int sent = 0;
            PmlRequest last;
            do {
                last = pml.isend(Region.of(new byte[100]), 0, ++sent, 0, STANDARD);
            } while (pml.test(last));
            assertThat(sent).isBetween(4096 / 356, 4096 / 100);
            pml.recv(Region.of(new byte[100]), 0, sent, 0, new Envelope());
            assertThat(pml.test(last)).isTrue();
        });
    }

    @Test
    void aMessageGoesToTheOldestReceiveThatMatchesWhateverItsPattern() {
        LocalJob.run(1, rank -> {
            Pml pml = rank.pml();
            int[][] patterns = {{0, 9}, {ANY_SOURCE, 5}, {0, ANY_TAG}, {0, 5}, {ANY_SOURCE, ANY_TAG}, {0, 5}};
            int[][] got = new int[patterns.length][1];
            PmlRequest[] receives = new PmlRequest[patterns.length];
            for (int i = 0; i < patterns.length; i++) {
                receives[i] = pml.irecv(Region.of(got[i]), patterns[i][0], patterns[i][1], 0);
            }
            pml.cancel(receives[3]);
            for (int value = 1; value <= 5; value++) {
                pml.send(Region.of(new int[] {value}), 0, value < 5 ? 5 : 9, 0, STANDARD);
            }
            pml.waitAll(receives, receives.length);
            assertThat(got).isDeepEqualTo(new int[][] {{5}, {1}, {2}, {0}, {3}, {4}});
            assertThat(receives[3].envelope().isCancelled()).isTrue();
        });
    }

    @Test
    void aSynchronousSendCompletesAtTheReceiveAndNotAtAProbe() {
        LocalJob.run(1, rank -> {
            Pml pml = rank.pml();
            PmlRequest send = pml.isend(Region.of(new int[1]), 0, 1, 0, SYNCHRONOUS);
            var message = pml.mprobe(ANY_SOURCE, ANY_TAG, 0, new Envelope());
            assertThat(pml.test(send)).isFalse();
            pml.waitFor(pml.imrecv(Region.of(new int[1]), message));
            assertThat(pml.test(send)).isTrue();
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10, 1000})
    void aLongMessageIsCutOffAtTheEndOfTheRegion(int room) {
        LocalJob.run(1, TINY, rank -> {
            byte[] sent = bytes(1, 2 * room + 5);
            byte[] got = new byte[sent.length];
            PmlRequest send = rank.pml().isend(Region.of(sent), 0, 1, 0, STANDARD);
            Envelope envelope = new Envelope();
            rank.pml().recv(Region.of(got).narrow(0, room), 0, 1, 0, envelope);
            rank.pml().waitFor(send);
            assertThat(envelope.length()).isEqualTo(sent.length);
            assertThat(got).isEqualTo(Arrays.copyOf(Arrays.copyOf(sent, room), sent.length));
        });
    }

    private static byte[] bytes(int seed, int length) {
        byte[] bytes = new byte[length];
        new Random(seed * 31L + length).nextBytes(bytes);
        return bytes;
    }

    @ParameterizedTest
    @ValueSource(ints = {32 << 10, (32 << 10) + 1, 128 << 10, 5 << 20})
    void ranksThatBothSendFirstGetMessagesOfTheEagerLimit(int limit) {
        LocalJob.run(2, Settings.DEFAULTS.with(FragmentSizes.EAGER_LIMIT, limit), rank -> {
            int self = rank.directory().self();
            rank.pml().send(Region.of(bytes(self, limit)), 1 - self, 0, 0, STANDARD);
            rank.pml().send(Region.of(bytes(self, limit - 1)), 1 - self, 1, 0, STANDARD);
            for (int tag = 1; tag >= 0; tag--) {
                byte[] got = new byte[limit - tag];
                rank.pml().recv(Region.of(got), 1 - self, tag, 0, new Envelope());
                assertThat(Arrays.equals(got, bytes(1 - self, got.length))).isTrue();
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10, 256, 700, 1000})
    void anEagerMessageInPiecesFillsItsReceiveHoweverManyHadCome(int room) {
        LocalJob.run(1, TINY.with(FragmentSizes.EAGER_LIMIT, 1000), rank -> {
            Pml pml = rank.pml();
            byte[] sent = bytes(1, 1000);
            List<Runnable> pauses = List.of(() -> {}, () -> pml.probe(0, 1, 0, new Envelope()), pml::progress);
            for (int round = 0; round < 30; round++) {
                byte[] got = new byte[sent.length];
                pml.send(Region.of(sent), 0, 1, 0, STANDARD);
                pauses.get(round % 3).run();
                pml.recv(Region.of(got).narrow(0, room), 0, 1, 0, new Envelope());
                assertThat(got).isEqualTo(Arrays.copyOf(Arrays.copyOf(sent, room), sent.length));
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10, 1000})
    void aCancelledSendThatHadNotMatchedIsNeverReceived(int length) {
        LocalJob.run(2, TINY, rank -> {
            Pml pml = rank.pml();
            Envelope envelope = new Envelope();
            if (rank.directory().self() == 1) {
                pml.recv(new Region(), 0, 2, 0, envelope);
                pml.send(new Region(), 0, 2, 0, STANDARD);
                pml.recv(Region.of(new byte[length]), 0, 1, 0, envelope);
                assertThat(pml.iprobe(0, ANY_TAG, 0, envelope)).isFalse();
                return;
            }
            PmlRequest send =
                    pml.isendInit(Region.of(new byte[length]), 1, 1, 0, length > 100 ? STANDARD : SYNCHRONOUS);
            for (int round = 0; round < 50; round++) {
                pml.start(send);
                pml.cancel(send);
                pml.waitFor(send);
                assertThat(send.envelope().isCancelled()).isTrue();
            }
            pml.send(new Region(), 1, 2, 0, STANDARD);
            pml.recv(new Region(), 1, 2, 0, envelope);
            pml.start(send);
            pml.waitFor(send);
            assertThat(send.envelope().isCancelled()).isFalse();
        });
    }

    @Test
    void aSendThatHasMatchedGoesOnThoughItIsCancelled() {
        LocalJob.run(1, TINY, rank -> {
            Pml pml = rank.pml();
            byte[] got = new byte[5000];
            PmlRequest receive = pml.irecv(Region.of(got), 0, 1, 0);
            PmlRequest send = pml.isend(Region.of(bytes(1, got.length)), 0, 1, 0, STANDARD);
            pml.cancel(send);
            pml.waitAll(new PmlRequest[] {send, receive}, 2);
            assertThat(send.envelope().isCancelled()).isFalse();
            assertThat(got).isEqualTo(bytes(1, got.length));
        });
    }
}
