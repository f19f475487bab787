package vmpi.pessimist;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static vmpi.vprotocol.replay.SmallRank.CONTEXT;
import static vmpi.vprotocol.replay.SmallRank.TAG;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import vmpi.memory.Region;
import vmpi.pml.Envelope;
import vmpi.pml.Pml;
import vmpi.pml.PmlRequest;
import vmpi.pml.SendMode;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.replay.SmallJob;
import vmpi.vprotocol.replay.SmallRank;
import vmpi.vprotocol.store.JournalWriter;

/** In each story a restarted rank could choose otherwise, since all its messages are there by then. It must not. */
class PessimistProtocolTest {
    private SmallJob job;

    @BeforeEach
    void start(@TempDir Path folder) {
        job = new SmallJob(folder, 3, new PessimistProtocol());
    }

    @AfterEach
    void stop() {
        job.close();
    }

    @Test
    void aWildcardMatchesTheSameSender() {
        job.rank(2).send(0, 20);
        job.rank(0).receive(Pml.ANY_SOURCE);
        job.rank(1).send(0, 10);

        SmallRank again = job.restart(0);
        assertThat(again.receive(Pml.ANY_SOURCE)).isEqualTo(20);
        assertThat(again.receive(Pml.ANY_SOURCE)).isEqualTo(10);
    }

    @Test
    void aTestMissesAsOftenAsBefore() {
        SmallRank first = job.rank(0);
        PmlRequest receive = first.post(1);
        first.pml().test(receive);
        first.pml().test(receive);
        job.rank(1).send(0, 10);
        first.pml().test(receive);

        SmallRank again = job.restart(0);
        PmlRequest same = again.post(1);
        assertThat(Stream.generate(() -> again.pml().test(same)).limit(3)).containsExactly(false, false, true);
    }

    @Test
    void aCancelThatWonWinsAgain() {
        job.rank(0).pml().cancel(job.rank(0).post(1));
        job.rank(1).send(0, 10);

        SmallRank again = job.restart(0);
        PmlRequest receive = again.post(1);
        again.pml().cancel(receive);
        assertThat(receive.envelope().isCancelled()).isTrue();
        assertThat(again.receive(1)).isEqualTo(10);
    }

    @Test
    void aWaitFindsTheSameRequests() {
        SmallRank first = job.rank(0);
        PmlRequest[] receives = {first.post(1), first.post(2)};
        int[] indices = new int[2];
        job.rank(2).send(0, 20);
        first.pml().waitAny(receives, 2);
        first.pml().waitSome(receives, 2, indices);
        job.rank(1).send(0, 10);
        first.pml().waitAll(receives, 2);

        SmallRank again = job.restart(0);
        PmlRequest[] same = {again.post(1), again.post(2)};
        int[] sameIndices = {-1, -1};
        assertThat(again.pml().waitAny(same, 2)).isEqualTo(1);
        assertThat(again.pml().waitSome(same, 2, sameIndices)).isEqualTo(1);
        assertThat(sameIndices).containsExactly(1, -1);
    }

    @Test
    void pollingTakesNoRoomInTheLog() {
        SmallRank rank = job.rank(0);
        JournalWriter events = rank.log().writer(Journal.EVENTS);
        assertThat(probes(rank)).isFalse();
        assertThat(events.end()).isZero();

        job.rank(1).send(0, 10);
        assertThat(probes(rank)).isTrue();
        long afterFirstHit = events.end();
        assertThat(probes(rank)).isTrue();
        assertThat(events.end()).isPositive().isEqualTo(afterFirstHit);
    }

    @Test
    void onlyALiveMissPausesAndOnlyWhileARankRecovers() {
        probes(job.rank(0));
        assertThat(job.rank(0).pauses()).isZero();

        SmallRank again = job.restart(0);
        probes(again);
        assertThat(again.pauses()).isZero();
        probes(again);
        assertThat(again.pauses()).isOne();
    }

    @Test
    void aThreadThatComesEarlyWaitsForItsTurn() throws Exception {
        SmallRank first = job.rank(0);
        inGate(first, () -> first.send(1, 1));
        FutureTask<?> late = new FutureTask<>(() -> inGate(first, () -> first.send(1, 2)), null);
        new Thread(late).start();
        late.get(30, SECONDS);

        SmallRank again = job.restart(0);
        List<Integer> order = new CopyOnWriteArrayList<>();
        FutureTask<?> early = new FutureTask<>(() -> sendAndNote(again, 2, order), null);
        Thread thread = new Thread(early);
        thread.start();
        await().until(() -> early.isDone() || thread.getState() == Thread.State.TIMED_WAITING);
        sendAndNote(again, 1, order);
        early.get(30, SECONDS);
        assertThat(order).containsExactly(1, 2);
    }

    @Test
    void theLivePathAllocatesNothing() {
        Pml sender = job.rank(1).pml();
        Pml receiver = job.rank(0).pml();
        Region data = Region.of(new int[1]);
        Envelope outcome = new Envelope();
        PmlRequest[] requests = new PmlRequest[1];
        int[] indices = new int[1];
        Runnable round = () -> {
            sender.send(data, 0, TAG, CONTEXT, SendMode.STANDARD);
            receiver.iprobe(1, TAG, CONTEXT, outcome);
            receiver.recv(data, Pml.ANY_SOURCE, TAG, CONTEXT, outcome);
            requests[0] = receiver.irecv(data, 1, TAG, CONTEXT);
            receiver.testAll(requests, 1);
            sender.free(sender.isend(data, 0, TAG, CONTEXT, SendMode.STANDARD));
            receiver.waitSome(requests, 1, indices);
            receiver.waitFor(requests[0]);
            receiver.free(requests[0]);
        };
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int rounds = 200;
        // The JVM allocates now and then as it links and compiles. An allocation in the path would be in every round.
        int allocatingRounds = 0;
        for (int i = 0; i < rounds; i++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            round.run();
            allocatingRounds += threads.getCurrentThreadAllocatedBytes() > before ? 1 : 0;
        }
        assertThat(allocatingRounds).isLessThan(rounds / 4);
    }

    private static boolean probes(SmallRank rank) {
        return rank.pml().iprobe(Pml.ANY_SOURCE, TAG, CONTEXT, new Envelope());
    }

    private static void sendAndNote(SmallRank rank, int value, List<Integer> order) {
        inGate(rank, () -> {
            rank.send(1, value);
            order.add(value);
        });
    }

    private static void inGate(SmallRank rank, Runnable call) {
        rank.gate().enter();
        try {
            call.run();
        } finally {
            rank.gate().exit();
        }
    }
}
