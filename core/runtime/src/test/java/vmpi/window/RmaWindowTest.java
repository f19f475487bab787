package vmpi.window;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static vmpi.comm.Worlds.assertFails;
import static vmpi.datatype.TypeMap.INT;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import vmpi.comm.Communicator;
import vmpi.comm.Worlds;
import vmpi.datatype.TypeBuilder;
import vmpi.datatype.TypeMap;
import vmpi.error.ErrorClass;
import vmpi.handle.Hints;
import vmpi.op.Builtin;

class RmaWindowTest {
    private static final int EXCLUSIVE = 1;
    private static final int NOCHECK = 1;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5})
    void randomAccumulationsBetweenFencesAgreeWithTheModel(int size) {
        Worlds.run(size, comm -> {
            int[] memory = new int[10_000];
            int[][] model = new int[size][memory.length];
            RmaWindow window = over(comm, memory);
            Random random = new Random(size);
            window.epochs().fence(0);
            for (int epoch = 0; epoch < 10; epoch++) {
                for (int i = 0; i < 20; i++) {
                    int[] data =
                            random.ints(random.nextInt(i % 4 == 0 ? 3000 : 10)).toArray();
                    int stride = 1 + random.nextInt(3);
                    Accesses.Place place = new Accesses.Place(
                            random.nextInt(size),
                            random.nextInt(1000),
                            1,
                            TypeBuilder.vector(data.length, 1, 4L * stride, INT).commit());
                    if (random.nextInt(size) == comm.rank()) {
                        window.accesses()
                                .accumulate(items(data), place, Builtin.SUM)
                                .issue();
                    }
                    IntStream.range(0, data.length)
                            .forEach(k -> model[place.rank()][(int) place.displacement() + k * stride] += data[k]);
                }
                window.epochs().fence(0);
                int next = (comm.rank() + 1) % size;
                int[] seen = new int[memory.length];
                window.accesses()
                        .get(items(seen), new Accesses.Place(next, 0, seen.length, INT))
                        .issue();
                assertThat(memory).isEqualTo(model[comm.rank()]);
                window.epochs().fence(0);
                assertThat(seen).isEqualTo(model[next]);
            }
            window.free();
        });
    }

    @Test
    void anExclusiveLockLosesNoUpdate() {
        Worlds.run(4, comm -> {
            int[] memory = new int[1];
            RmaWindow window = over(comm, memory);
            for (int i = 0; i < 50; i++) {
                int[] value = new int[1];
                window.epochs().lock(EXCLUSIVE, 0, 0);
                Worlds.await(comm, window.accesses().get(items(value), first(0)).start());
                value[0]++;
                window.accesses().put(items(value), first(0)).issue();
                window.epochs().unlock(0);
            }
            window.free();
            assertThat(memory[0]).isEqualTo(comm.rank() == 0 ? 200 : 0);
        });
    }

    @Test
    void aTargetThatTakesSnapshotsLosesNoCommand() {
        Worlds.run(3, comm -> {
            int[] memory = new int[2000];
            int[] ones = IntStream.generate(() -> 1).limit(memory.length).toArray();
            RmaWindow window = over(comm, memory);
            comm.world().endSetUp();
            for (int i = 0; i < 100 && comm.rank() > 0; i++) {
                window.epochs().lock(EXCLUSIVE, 0, 0);
                window.accesses()
                        .accumulate(items(ones), new Accesses.Place(0, 0, ones.length, INT), Builtin.SUM)
                        .issue();
                assertThat(comm.world().obstacleToSave()).contains("an epoch of a window is open");
                window.epochs().unlock(0);
            }
            while (comm.rank() == 0 && memory[0] < 200) {
                window.epochs().sync();
                comm.world().engine().pml().progress();
                assertThat(comm.world().obstacleToSave()).isEmpty();
                byte[] snapshot = comm.world().snapshot();
                Arrays.fill(memory, -1);
                comm.world().restore(snapshot);
            }
            window.free();
            assertThat(memory).containsOnly(comm.rank() == 0 ? 200 : 0);
        });
    }

    @Test
    void wrongAccessesAreRefusedAndTouchNothing() {
        Worlds.run(2, comm -> {
            int[] memory = new int[3];
            RmaWindow window = RmaWindow.over(comm, new Hints(), memory, 8, 4);
            Accesses accesses = window.accesses();
            Accesses.Items one = items(new int[] {1});
            assertFails(ErrorClass.RMA_SYNC, "outside an epoch", () -> accesses.put(one, first(0)));
            assertFails(ErrorClass.RMA_SYNC, "not locked", () -> window.epochs().unlock(1));
            assertFails(ErrorClass.LOCKTYPE, "is 9", () -> window.epochs().lock(9, 0, 0));
            assertFails(ErrorClass.SIZE, "13 bytes", () -> RmaWindow.over(comm, new Hints(), memory, 13, 1));
            window.epochs().lockAll(0);
            assertFails(ErrorClass.DISP, "bytes 8 to 11", () -> accesses.put(one, new Accesses.Place(1, 2, 1, INT)));
            assertFails(ErrorClass.COUNT, "4 bytes", () -> accesses.put(one, new Accesses.Place(1, 0, 2, INT)));
            assertFails(ErrorClass.RANK, "is 2", () -> accesses.get(one, first(2)));
            assertFails(ErrorClass.RMA_SYNC, "inside an epoch", window::free);
            window.epochs().unlockAll();
            window.free();
            assertThat(memory).containsOnly(0);
        });
    }

    @Test
    void aDynamicWindowReportsAMissAtTheFlush() {
        Worlds.run(1, comm -> {
            int[] attached = new int[1];
            RmaWindow window = RmaWindow.dynamic(comm, new Hints());
            window.attach(attached, 4);
            window.epochs().lockAll(0);
            window.accesses()
                    .put(items(new int[] {7}), new Accesses.Place(0, 1, 1, INT))
                    .issue();

            assertFails(ErrorClass.DISP, "outside the buffers", window.epochs()::flushAll);
            window.epochs().unlockAll();
            assertThat(attached).containsExactly(0);
        });
    }

    @Test
    void aSharedWindowIsReachedWithoutItsTarget() {
        CountDownLatch originsDone = new CountDownLatch(3);
        Worlds.run(4, comm -> {
            RmaWindow window = RmaWindow.share(comm, new Hints(), null, 64, 4);
            TypeMap everyOther = TypeBuilder.vector(2, 1, 8, INT).commit();
            window.epochs().lockAll(NOCHECK);
            if (comm.rank() == 0) {
                await().until(() -> originsDone.getCount() == 0);
                window.epochs().sync();
                int[] memory = new int[16];
                ((ByteBuffer) window.attribute(7)).asIntBuffer().get(memory);
                assertThat(memory).startsWith(3000, 1, 0, 0, 1, 0, -1, 0, 2, 0, -2, 0, 3, 0, -3);
            } else {
                int[] old = new int[1];
                for (int i = 0; i < 1000; i++)
                    window.accesses()
                            .fetchAndOp(new int[] {1}, old, INT, 0, 0, Builtin.SUM)
                            .issue();
                window.accesses()
                        .compareAndSwap(new int[] {1}, new int[] {0}, old, INT, 0, 1)
                        .issue();
                Accesses.Place own = new Accesses.Place(0, 4L * comm.rank(), 1, everyOther);
                window.accesses()
                        .put(items(new int[] {comm.rank(), -comm.rank()}), own)
                        .issue();
                window.epochs().flush(0);
                int[] back = new int[3];
                Worlds.await(
                        comm,
                        window.accesses()
                                .get(new Accesses.Items(back, 1, everyOther), own)
                                .start());
                assertThat(back).containsExactly(comm.rank(), 0, -comm.rank());
                originsDone.countDown();
            }
            window.epochs().unlockAll();
            window.free();
        });
    }

    @Test
    void aSharedWindowKeepsABufferThatOneRankBrings() {
        Worlds.run(2, comm -> {
            int[] memory = new int[comm.rank()];
            RmaWindow window = RmaWindow.share(comm, new Hints(), memory, 4, 4);
            window.epochs().fence(0);
            window.accesses()
                    .accumulate(items(new int[] {5}), first(1), Builtin.SUM)
                    .issue();
            window.epochs().fence(0);
            assertThat(Arrays.stream(memory).sum()).isEqualTo(10 * comm.rank());
            window.free();
        });
    }

    private static RmaWindow over(Communicator comm, int[] memory) {
        return RmaWindow.over(comm, new Hints(), memory, 4L * memory.length, 4);
    }

    private static Accesses.Items items(int[] data) {
        return new Accesses.Items(data, data.length, INT);
    }

    private static Accesses.Place first(int rank) {
        return new Accesses.Place(rank, 0, 1, INT);
    }

    @Test
    void aWindowWithTheHintNoLocksCannotBeLocked() {
        Worlds.run(1, world -> {
            Hints hints = new Hints();
            hints.set("no_locks", "true");
            RmaWindow window = RmaWindow.over(world, hints, new int[1], 4, 4);
            Worlds.assertFails(
                    ErrorClass.RMA_SYNC, "no_locks", () -> window.epochs().lock(1, 0, 0));
            Worlds.assertFails(
                    ErrorClass.RMA_SYNC, "no_locks", () -> window.epochs().lockAll(0));
            window.free();
        });
    }

    @Test
    void theSizeOfAWindowOverAnEmptyBufferIsWrongOnlyAtAnAccess() {
        Worlds.run(2, world -> {
            RmaWindow window = RmaWindow.over(world, new Hints(), new int[world.rank()], 4, 4);
            Accesses.Items one = new Accesses.Items(new int[1], 1, TypeMap.INT);
            window.epochs().fence(0);
            window.accesses().put(one, new Accesses.Place(1, 0, 1, TypeMap.INT)).issue();
            Worlds.assertFails(
                    ErrorClass.DISP,
                    "rank 0 has 0",
                    () -> window.accesses().put(one, new Accesses.Place(0, 0, 1, TypeMap.INT)));
            window.epochs().fence(0);
            window.free();
        });
    }
}
