package vmpi.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import vmpi.comm.Communicator;
import vmpi.comm.Worlds;
import vmpi.datatype.TypeMap;
import vmpi.handle.Hints;
import vmpi.mca.Settings;
import vmpi.op.Builtin;
import vmpi.op.UserOperator;
import vmpi.window.Accesses;
import vmpi.window.RmaWindow;

/** A rank that is outside its gate stands for one that computes. */
class BackgroundProgressTest {
    private static final Settings ON = new Settings(Map.of("mpi.progress.thread", "true"));

    @Test
    void aCollectiveEndsWhileSomeOfItsRanksCompute() {
        CountDownLatch rankZeroHasIt = new CountDownLatch(1);
        Worlds.run(4, ON, comm -> {
            long[] sums = new long[100_000];
            Arrays.fill(sums, 1);
            Transfer reduction = comm.collectives()
                    .allReduce(sums, sums.length, TypeMap.LONG, Builtin.SUM)
                    .start();
            if (comm.rank() > 0) {
                computeUntil(comm, rankZeroHasIt);
            }
            Worlds.await(comm, reduction);
            rankZeroHasIt.countDown();
            assertThat(sums).containsOnly(4);
        });
    }

    @Test
    void aWindowIsServedWhileItsTargetComputes() {
        CountDownLatch unlocked = new CountDownLatch(1);
        Worlds.run(2, ON, comm -> {
            int[] memory = new int[1];
            RmaWindow window = RmaWindow.over(comm, new Hints(), memory, 4, 4);
            if (comm.rank() == 0) {
                window.epochs().lock(1, 1, 0);
                window.accesses()
                        .put(
                                new Accesses.Items(new int[] {7}, 1, TypeMap.INT),
                                new Accesses.Place(1, 0, 1, TypeMap.INT))
                        .issue();
                window.epochs().unlock(1);
                unlocked.countDown();
            } else {
                computeUntil(comm, unlocked);
                assertThat(memory).containsExactly(7);
            }
            window.free();
        });
    }

    @Test
    void anOperatorOfTheProgramRunsOnlyOnItsThread() {
        Worlds.run(2, ON, comm -> {
            Set<Thread> callers = ConcurrentHashMap.newKeySet();
            UserOperator operator = new UserOperator((in, inOut, items) -> callers.add(Thread.currentThread()), true);
            Transfer reduction = comm.collectives()
                    .allReduce(new int[1], 1, TypeMap.INT, operator)
                    .start();
            outside(comm, () -> await().during(Duration.ofMillis(200)).until(callers::isEmpty));
            Worlds.await(comm, reduction);
            assertThat(callers).containsExactly(Thread.currentThread());
        });
    }

    private static void computeUntil(Communicator comm, CountDownLatch done) {
        outside(comm, () -> await().until(() -> done.getCount() == 0));
    }

    private static void outside(Communicator comm, Runnable work) {
        comm.world().rank().gate().exit();
        try {
            work.run();
        } finally {
            comm.world().rank().gate().enter();
        }
    }
}
