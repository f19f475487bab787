package vmpi.coll;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.comm.Worlds.assertFails;
import static vmpi.datatype.TypeMap.INT;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import vmpi.comm.Communicator;
import vmpi.comm.Communicators;
import vmpi.comm.Worlds;
import vmpi.datatype.Basic;
import vmpi.datatype.TypeBuilder;
import vmpi.datatype.TypeMap;
import vmpi.error.ErrorClass;
import vmpi.handle.Constants;
import vmpi.op.Builtin;
import vmpi.request.Transfer;

/** Checks every collective against a model in which each rank works out by itself what it must receive. */
class CollectivesTest {
    private static final int[] COUNTS = {0, 1, 2, 7, 300, 1500, 20_000};

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 13})
    void withinAGroupTheyAgreeWithTheModel(int size) {
        Worlds.run(size, comm -> {
            Random random = new Random(size);
            for (int round = 0; round < 4 * COUNTS.length; round++) {
                new Trial(comm, random, COUNTS[round % COUNTS.length]).checkAll(random.nextInt(size));
            }
        });
    }

    @ParameterizedTest
    @CsvSource({"2, 1", "3, 1", "5, 2", "6, 3", "7, 5"})
    void betweenGroupsTheyAgreeWithTheModel(int size, int firstGroup) {
        Worlds.run(size, comm -> {
            boolean first = comm.rank() < firstGroup;
            Communicator local = Communicators.split(comm, first ? 0 : 1, 0);
            Communicator inter = Communicators.connect(local, 0, comm, first ? firstGroup : 0, 7);
            Random random = new Random(size);
            for (int round = 0; round < 2 * COUNTS.length; round++) {
                int rootPeer = random.nextInt(size);
                int bystander = inter.peerGroup().contains(rootPeer)
                        ? Constants.PROC_NULL
                        : inter.partners().rankOf(rootPeer);
                new Trial(inter, random, COUNTS[round % COUNTS.length])
                        .checkAll(rootPeer == comm.rank() ? Constants.ROOT : bystander);
            }
        });
    }

    @Test
    void aLongBroadcastReachesManyRanks() {
        Worlds.run(10, comm -> {
            Random random = new Random(1);
            for (int root : new int[] {0, 7, 9, 3}) {
                new Trial(comm, random, (int) Rooted.LONG_BROADCAST_BYTES / Integer.BYTES + 3).broadcast(root);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 30_000})
    void everyRankGetsTheSameBits(int count) {
        Worlds.run(7, comm -> {
            TypeMap type = Basic.DOUBLE.newType();
            double[] sum = new Random(comm.rank()).doubles(count).toArray();
            comm.collectives().allReduce(sum, count, type, Builtin.SUM).run();
            double[] first = sum.clone();
            comm.collectives().bcast(first, count, type, 0).run();
            assertThat(sum).isEqualTo(first);
        });
    }

    @Test
    void manyMayBeUnderWayAndAdvanceInsideOtherCalls() {
        Worlds.run(5, comm -> {
            int[][] values = new int[20][];
            Transfer[] transfers = new Transfer[values.length];
            for (int i = 0; i < values.length; i++) {
                values[i] = new int[] {i + comm.rank()};
                transfers[i] = comm.collectives()
                        .allReduce(values[i], 1, INT, Builtin.SUM)
                        .start();
            }
            // Rank 0 finishes only if the others go on with the collectives while they wait for its message.
            if (comm.rank() == 0) {
                comm.world().transfers().batch(transfers, transfer -> transfer).waitAll();
            }
            comm.collectives().bcast(new int[1], 1, INT, 0).run();
            comm.world().transfers().batch(transfers, transfer -> transfer).waitAll();
            for (int i = 0; i < values.length; i++) {
                assertThat(values[i]).containsExactly(5 * i + 10);
            }
        });
    }

    @Test
    void wrongArgumentsAreRefusedBeforeAnythingIsSent() {
        Worlds.run(2, comm -> {
            Collectives calls = comm.collectives();
            int[] two = new int[2];
            assertFails(ErrorClass.ROOT, "is 2", () -> calls.bcast(two, 1, INT, 2));
            assertFails(ErrorClass.COUNT, "needs 12 bytes, but the buffer holds 8", () -> calls.bcast(two, 3, INT, 0));
            assertFails(ErrorClass.COUNT, "-1", () -> calls.allReduce(two, -1, INT, Builtin.SUM));
            assertFails(
                    ErrorClass.OP, "MAXLOC is not defined on INT", () -> calls.allReduce(two, 1, INT, Builtin.MAXLOC));
            assertFails(ErrorClass.TYPE, "committed", () -> calls.bcast(two, 1, TypeBuilder.contiguous(2, INT), 0));
            assertFails(ErrorClass.ARG, "1 entries", () -> calls.allGatherv(two, new int[1], two, INT));
            assertFails(
                    ErrorClass.BUFFER,
                    "before the buffer",
                    () -> calls.allGatherv(two, new int[] {1, 1}, new int[] {-1, 0}, INT));
            calls.barrier().run();
        });
    }

    @Test
    void aBlockThatIsTooLongFailsOnlyWhereItArrives() {
        Worlds.run(2, comm -> {
            int[] all = {0, 0, -1};
            Schedule gather = comm.collectives().gather(new int[] {5, 6}, 1 + comm.rank(), INT, all, 1, INT, 0);
            if (comm.rank() == 0) {
                assertFails(ErrorClass.TRUNCATE, "8 bytes", gather::run);
                assertThat(all).containsExactly(5, 5, -1);
            } else {
                gather.run();
            }
        });
    }
}
