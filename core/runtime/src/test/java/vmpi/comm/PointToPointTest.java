package vmpi.comm;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.comm.Worlds.assertFails;
import static vmpi.datatype.TypeMap.INT;
import static vmpi.handle.Constants.ANY_SOURCE;
import static vmpi.handle.Constants.ANY_TAG;

import java.lang.management.ManagementFactory;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import vmpi.datatype.TypeMap;
import vmpi.error.ErrorClass;
import vmpi.op.Builtin;
import vmpi.pml.Gate;
import vmpi.request.Outcome;
import vmpi.request.Transfer;
import vmpi.request.Transfers;

class PointToPointTest {
    private static final int LONG_COUNT = 100_000;

    @Test
    void ranksAreThoseOfTheCommunicator() {
        Worlds.run(3, world -> {
            Communicator reversed = Communicators.split(world, 0, -world.rank());
            int[] value = {world.rank()};
            Outcome outcome = reversed.messages()
                    .sendRecv(value, 1, INT, (reversed.rank() + 1) % 3, 5, value, 1, INT, ANY_SOURCE, ANY_TAG);

            assertThat(outcome.source()).isEqualTo((reversed.rank() + 2) % 3);
            assertThat(value).containsExactly((world.rank() + 1) % 3);
        });
    }

    @Test
    void aCountMayExceedTheBufferButAMessageMayNot() {
        Worlds.run(1, comm -> {
            PointToPoint messages = comm.messages();
            int[] memory = new int[3];
            IntBuffer two = IntBuffer.wrap(memory).slice(0, 2);
            messages.send(new int[] {1, 2}, 2, INT, 0, 0, Mode.STANDARD);
            messages.send(new int[] {4, 5, 6}, 3, INT, 0, 0, Mode.STANDARD);

            assertThat(messages.recv(two, 100, INT, 0, 0).bytes()).isEqualTo(8);
            assertFails(
                    ErrorClass.TRUNCATE,
                    "has 12 bytes, but the receive has room for 8",
                    () -> messages.recv(two, 100, INT, 0, 0));
            assertThat(memory).containsExactly(4, 5, 0);
        });
    }

    @Test
    void oneFailureAmongManyRequestsCompletesThemAll() {
        Worlds.run(1, comm -> {
            Transfer[] all = {
                comm.messages().iRecv(new int[1], 1, INT, 0, 0),
                comm.messages().iSend(new int[2], 2, INT, 0, 0, Mode.STANDARD)
            };

            assertFails(
                    ErrorClass.IN_STATUS,
                    "request 0 failed with MPI_ERR_TRUNCATE",
                    () -> comm.world()
                            .transfers()
                            .batch(all, transfer -> transfer)
                            .waitAll());
            assertThat(all).allMatch(Transfer::isNull);
        });
    }

    @Test
    void wrongArgumentsAreRefused() {
        Worlds.run(2, comm -> {
            PointToPoint messages = comm.messages();
            int[] one = new int[1];
            assertFails(
                    ErrorClass.RANK,
                    "is 2; it must be from 0 to 1",
                    () -> messages.send(one, 1, INT, 2, 0, Mode.STANDARD));
            assertFails(ErrorClass.RANK, "is -1", () -> messages.send(one, 1, INT, ANY_SOURCE, 0, Mode.STANDARD));
            assertFails(ErrorClass.TAG, "is -1", () -> messages.send(one, 1, INT, 0, ANY_TAG, Mode.STANDARD));
            assertFails(ErrorClass.TAG, "is -5", () -> messages.iProbe(0, -5));
            assertFails(ErrorClass.BUFFER, "String", () -> messages.recv("text", 1, INT, 0, 0));
            assertFails(ErrorClass.TYPE, "freed", () -> messages.iRecv(one, 1, TypeMap.NULL, 0, 0));
            assertFails(
                    ErrorClass.BUFFER,
                    "attachBuffer",
                    () -> messages.send(new int[LONG_COUNT], LONG_COUNT, INT, 0, 0, Mode.BUFFERED));
        });
    }

    @Test
    void bufferedSendsReuseTheirRoom() {
        Worlds.run(2, comm -> {
            int[] data = new int[LONG_COUNT];
            comm.world().bufferedSends().attach(new byte[2 * LONG_COUNT * Integer.BYTES]);
            for (int i = 0; i < 10; i++) {
                if (comm.rank() == 0) {
                    Arrays.fill(data, i);
                    comm.messages().send(data, LONG_COUNT, INT, 1, 0, Mode.BUFFERED);
                } else {
                    comm.messages().recv(data, LONG_COUNT, INT, 0, 0);
                    assertThat(Arrays.stream(data).distinct()).containsExactly(i);
                }
            }
        });
    }

    @Test
    void aProbeKeepsBackgroundWorkGoing() {
        Worlds.run(4, comm -> {
            Transfer barrier = comm.collectives().barrier().start();
            if (comm.rank() == 0) {
                assertThat(comm.messages().probe(2, ANY_TAG).tag()).isEqualTo(9);
                comm.messages().recv(null, 0, INT, 2, 9);
            }
            Worlds.await(comm, barrier);
            if (comm.rank() == 2) {
                comm.messages().send(null, 0, INT, 0, 9, Mode.STANDARD);
            }
        });
    }

    @Test
    void threadsShareTheBackgroundWork() {
        Worlds.run(3, world -> {
            Gate gate = world.world().rank().gate();
            List<FutureTask<Void>> threads = new ArrayList<>();
            for (int i = 0; i < 3; i++) {
                Communicator own = Communicators.duplicate(world);
                threads.add(new FutureTask<>(() -> reduceRepeatedly(own, gate), null));
            }
            gate.exit();
            threads.forEach(task -> new Thread(task).start());
            for (FutureTask<Void> task : threads) {
                task.get();
            }
            gate.enter();
        });
    }

    @Test
    void steadyStateAllocatesNothing() {
        Worlds.run(2, comm -> {
            com.sun.management.ThreadMXBean threads =
                    (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
            int[] data = new int[2];
            int[] longData = new int[LONG_COUNT / 10];
            int peer = 1 - comm.rank();
            Transfer[] both = new Transfer[2];
            Transfers transfers = comm.world().transfers();
            long fewestBytes = Long.MAX_VALUE;
            for (int batch = 0; batch < 5; batch++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int i = 0; i < 1000; i++) {
                    comm.messages().send(data, 2, INT, peer, 0, Mode.STANDARD);
                    comm.messages().recv(data, 2, INT, peer, 0);
                    comm.messages()
                            .sendRecv(longData, longData.length, INT, peer, 0, longData, longData.length, INT, peer, 0);
                    both[0] = comm.messages().iRecv(data, 2, INT, peer, 0);
                    both[1] = comm.messages().iSend(longData, 2, INT, peer, 0, Mode.STANDARD);
                    transfers.batch(both, transfer -> transfer).waitAny();
                    transfers.batch(both, transfer -> transfer).testAll();
                    transfers.batch(both, transfer -> transfer).waitAll();
                    both[0].recycle();
                    both[1].recycle();
                    comm.collectives().allReduce(data, 2, INT, Builtin.SUM).run();
                    comm.collectives().bcast(data, 2, INT, 0).run();
                    comm.collectives().barrier().run();
                }
                fewestBytes = Math.min(fewestBytes, threads.getCurrentThreadAllocatedBytes() - before);
            }
            assertThat(fewestBytes).as("bytes in 1000 rounds").isLessThan(8000);
        });
    }

    private static void reduceRepeatedly(Communicator comm, Gate gate) {
        for (int i = 0; i < 200; i++) {
            int[] sum = {i};
            gate.enter();
            try {
                Transfer transfer =
                        comm.collectives().allReduce(sum, 1, INT, Builtin.SUM).start();
                Communicators.duplicate(comm).free();
                Worlds.await(comm, transfer);
            } finally {
                gate.exit();
            }
            assertThat(sum).containsExactly(3 * i);
        }
    }
}
