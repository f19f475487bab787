package vmpi.comm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static vmpi.datatype.TypeMap.INT;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import vmpi.error.ErrorClass;
import vmpi.pml.Gate;
import vmpi.rank.LocalJob;
import vmpi.request.Transfer;

class WorldTest {
    @Test
    void noTwoCommunicatorsOfARankShareAContext() {
        Worlds.run(4, world -> {
            List<Communicator> all =
                    new ArrayList<>(List.of(world, world.world().self()));
            for (int round = 0; round < 5; round++) {
                Communicators.Pending pending = Communicators.duplicateInBackground(world);
                Communicator half = Communicators.split(world, world.rank() % 2, 0);
                Communicator inter = Communicators.connect(half, 0, world, 1 - world.rank() % 2, round);
                Worlds.await(world, pending.request());
                all.addAll(List.of(
                        pending.communicator(),
                        half,
                        inter,
                        Communicators.duplicate(inter),
                        Communicators.merge(inter, false)));
                all.add(Communicators.createAmong(world, half.peerGroup(), 3));
            }
            assertThat(all.stream().map(Communicator::context))
                    .doesNotHaveDuplicates()
                    .allMatch(context -> context % 2 == 0);
        });
    }

    @Test
    void whatARestartCannotRebuildIsAnObstacle() {
        Worlds.run(1, comm -> {
            World world = comm.world();
            Communicators.duplicate(comm);
            world.endSetUp();
            assertThat(world.obstacleToSave()).isEmpty();

            Transfer send = comm.messages().iSend(null, 0, INT, 0, 0, Mode.STANDARD);
            assertThat(world.obstacleToSave()).contains("a request is active");
            Worlds.await(comm, send);
            MatchedMessage message = comm.messages().matchedProbe(0, 0, true);
            assertThat(world.obstacleToSave()).get().asString().contains("matched probe");
            Worlds.await(comm, message.receive(null, 0, INT));
            Communicator late = Communicators.duplicate(comm);
            assertThat(world.obstacleToSave())
                    .get()
                    .asString()
                    .contains("a communicator that was made after the set-up");
            late.free();
            assertThat(world.obstacleToSave()).isEmpty();
        });
    }

    @Test
    void aRestoredWorldGoesOnLikeTheOriginal() {
        AtomicReference<byte[]> snapshot = new AtomicReference<>();
        List<Long> futures = new CopyOnWriteArrayList<>();
        List<Long> calls = new CopyOnWriteArrayList<>();
        for (int life = 0; life < 2; life++) {
            Worlds.run(1, comm -> {
                Gate gate = comm.world().rank().gate();
                Communicator kept = Communicators.duplicate(comm);
                Communicator freed = Communicators.duplicate(comm);
                comm.world().endSetUp();
                if (snapshot.get() == null) {
                    kept.collectives().barrier().run();
                    Communicators.duplicate(kept).free();
                    freed.free();
                    gate.enter();
                    gate.exit();
                    snapshot.set(comm.world().snapshot());
                } else {
                    comm.world().restore(snapshot.get());
                }
                calls.add(gate.calls());
                assertThat(kept.channel().sequence()).isEqualTo(2);
                Worlds.assertFails(ErrorClass.COMM, "freed", freed::collectives);
                futures.add(Communicators.duplicate(comm).context());
            });
        }
        assertThat(futures.get(1)).isEqualTo(futures.get(0));
        assertThat(calls.get(1)).isEqualTo(calls.get(0));
        Worlds.run(
                1,
                comm -> assertThatThrownBy(() -> comm.world().restore(snapshot.get()))
                        .hasMessageContaining("this set-up has not made"));
    }

    @Test
    void aFatalErrorEndsTheJobWithItsClass() {
        assertThatThrownBy(() -> LocalJob.run(1, rank -> {
                    throw new World(rank).handler().handle(ErrorClass.TAG.error("wrong"));
                }))
                .hasMessageContaining("aborted with 4: rank 0: MPI_ERR_TAG: wrong");
    }
}
