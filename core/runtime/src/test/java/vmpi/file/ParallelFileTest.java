package vmpi.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static vmpi.comm.Worlds.assertFails;
import static vmpi.datatype.TypeMap.INT;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import vmpi.comm.Communicator;
import vmpi.comm.World;
import vmpi.comm.Worlds;
import vmpi.datatype.TypeMap;
import vmpi.error.ErrorClass;
import vmpi.handle.Hints;
import vmpi.pml.ForwardingPml;
import vmpi.pml.Pml;
import vmpi.rank.LocalJob;

class ParallelFileTest {
    private static final int CREATE_RDWR = 1 | 8;
    private static final int RDONLY = 2;
    private static final int EXCL = 64;
    private static final int SEEK_END = 604;

    @TempDir
    Path folder;

    @Test
    void interleavedViewsFillTheFileInBigEndianOrder() throws IOException {
        Worlds.run(3, comm -> {
            ParallelFile file = open(comm, CREATE_RDWR);
            file.setView(4L * comm.rank(), INT, INT.resized(0, 12).commit(), "external32", new Hints());
            int[] own = IntStream.range(0, 5).map(i -> 3 * i + comm.rank()).toArray();
            file.writing(own, own.length, INT).atPointer();
            file.sync();

            file.seek(-2, SEEK_END);
            int[] last = new int[4];
            assertThat(file.reading(last, 4, INT).atPointer().bytes()).isEqualTo(8);
            assertThat(last).containsExactly(own[3], own[4], 0, 0);
            file.close();
        });
        assertThat(contents(ByteOrder.BIG_ENDIAN))
                .isEqualTo(IntStream.range(0, 15).toArray());
    }

    @Test
    void theSharedPointerGivesEachWriteItsOwnPlace() throws IOException {
        Worlds.run(4, comm -> {
            ParallelFile file = open(comm, CREATE_RDWR);
            for (int i = 0; i < 25; i++) {
                file.writing(new int[] {25 * comm.rank() + i}, 1, INT).atSharedPointer();
            }
            file.writing(new int[] {100 + comm.rank()}, 1, INT).inRankOrder();
            assertThat(file.sharedPosition()).isEqualTo(104 * 4);
            file.close();
        });
        assertThat(contents(ByteOrder.nativeOrder()))
                .containsExactlyInAnyOrder(IntStream.range(0, 104).toArray())
                .endsWith(100, 101, 102, 103);
        assertThat(folder.toFile().list()).containsExactly("data");
    }

    @Test
    void aMoveOfTheSharedPointerThatIsRepeatedCountsOnce() {
        Worlds.run(1, comm -> {
            ParallelFile file = open(comm, CREATE_RDWR);
            comm.world().endSetUp();
            byte[] before = comm.world().snapshot();
            file.writing(new int[1], 1, INT).atSharedPointer();
            comm.world().restore(before);
            file.writing(new int[1], 1, INT).atSharedPointer();

            assertThat(file.sharedPosition()).isEqualTo(4);
            assertThat(file.size()).isEqualTo(4);
        });
    }

    @Test
    void aReplayWritesNothingAndReadsWhatItRead() throws IOException {
        Consumer<Communicator> program = comm -> {
            ParallelFile file = open(comm, CREATE_RDWR | EXCL);
            int[] value = {7};
            file.writing(value, 1, INT).at(0);
            value[0] = 0;
            file.reading(value, 1, INT).at(0);
            assertThat(value).containsExactly(7);
            file.close();
        };
        List<byte[]> log = new ArrayList<>();
        runLogged(log, program);
        Files.write(folder.resolve("data"), new byte[8]);
        runLogged(log, program);

        assertThat(contents(ByteOrder.nativeOrder())).containsExactly(0, 0);
    }

    @Test
    void aLongInputThatHasChangedFailsTheReplay() throws IOException {
        byte[] input = new byte[1 << 20];
        Consumer<Communicator> program = comm -> open(comm, RDONLY)
                .reading(new byte[input.length], input.length, TypeMap.BYTE)
                .at(0);
        List<byte[]> log = new ArrayList<>();
        Files.write(folder.resolve("data"), input);
        runLogged(log, program);
        runLogged(log, program);
        assertThat(log).allMatch(result -> result.length < 1000);

        input[12345] = 1;
        Files.write(folder.resolve("data"), input);
        assertThatThrownBy(() -> runLogged(log, program))
                .hasMessageContaining("data has changed since the rank first read it");
    }

    @Test
    void everyRankLearnsWhyTheFileCannotBeUsed() {
        Worlds.run(2, comm -> {
            assertFails(ErrorClass.NO_SUCH_FILE, "data", () -> open(comm, RDONLY));
            assertFails(ErrorClass.AMODE, "exactly one", () -> open(comm, CREATE_RDWR | RDONLY));
            open(comm, CREATE_RDWR).close();
            assertFails(ErrorClass.FILE_EXISTS, "data", () -> open(comm, CREATE_RDWR | EXCL));
            ParallelFile file = open(comm, RDONLY);
            assertFails(ErrorClass.READ_ONLY, "MODE_RDONLY", () -> file.writing(new int[1], 1, INT));
            assertFails(
                    ErrorClass.ARG,
                    "is -1",
                    () -> file.reading(new int[1], 1, INT).at(-1));
            assertFails(ErrorClass.UNSUPPORTED_DATAREP, "xdr", () -> file.setView(0, INT, INT, "xdr", new Hints()));
            file.close();
        });
    }

    /** Runs one rank whose actions are taken from the log, and added to it past its end. */
    private static void runLogged(List<byte[]> log, Consumer<Communicator> program) {
        LocalJob.run(1, rank -> {
            Pml logging = new ForwardingPml(rank.pml()) {
                private int next;

                @Override
                public byte[] once(Supplier<byte[]> action) {
                    if (next == log.size()) {
                        log.add(action.get());
                    }
                    return log.get(next++);
                }
            };
            World world = new World(LocalJob.through(logging, rank));
            program.accept(world.everyone());
            world.finish();
        });
    }

    private ParallelFile open(Communicator comm, int mode) {
        return ParallelFile.open(comm, folder.resolve("data").toString(), new AccessMode(mode), new Hints());
    }

    private int[] contents(ByteOrder order) throws IOException {
        IntBuffer ints = ByteBuffer.wrap(Files.readAllBytes(folder.resolve("data")))
                .order(order)
                .asIntBuffer();
        return IntStream.range(0, ints.limit()).map(ints::get).toArray();
    }
}
