package programs;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import mpi.MPI;
import mpi.MPIException;
import vmpi.Checkpoint;

/**
 * Changes files in the folder {@code books} in every way, and saves every fifth of its 30 steps. What it leaves depends
 * only on what it finds. With the argument {@code probe} it makes a choice in step 17.
 * It fails at once if the variable {@code UNLICENSED} is 1.
 */
public final class Bookkeeper {
    private static final Path BOOKS = Path.of("books");

    private Bookkeeper() {}

    public static void main(String[] arguments) throws MPIException, IOException {
        Hold.pass(Hold.START);
        MPI.Init(arguments);
        if ("1".equals(System.getenv("UNLICENSED"))) {
            throw new IllegalStateException("no licence");
        }
        int rank = MPI.COMM_WORLD.getRank();
        Path own = Files.createDirectory(BOOKS.resolve("rank-" + rank));
        mpi.File shared = new mpi.File(MPI.COMM_WORLD, BOOKS + "/shared.dat", MPI.MODE_CREATE | MPI.MODE_WRONLY);
        int[] step = {0};
        Checkpoint.protect("step", step);
        Checkpoint.restore();
        while (step[0] < 30) {
            if (step[0] == 17 && List.of(arguments).contains("probe")) {
                MPI.COMM_WORLD.iProbe(MPI.ANY_SOURCE, 5);
            }
            MPI.COMM_WORLD.barrier();
            work(rank, own, step[0]);
            shared.writeShared(new int[] {step[0]}, 1, MPI.INT);
            MPI.COMM_WORLD.barrier();
            if (++step[0] % 5 == 0) {
                Checkpoint.save();
            }
            if (step[0] == 19) {
                if (rank == 0) {
                    System.out.println("in the middle");
                }
                Hold.pass(Hold.MIDDLE);
            }
        }
        shared.close();
        MPI.Finalize();
    }

    private static void work(int rank, Path own, int step) throws IOException, MPIException {
        Files.writeString(own.resolve("rows.csv"), step + "\n", CREATE, APPEND);
        Path state = own.resolve("state");
        String before = Files.exists(state) ? Files.readString(state) : "";
        Files.move(Files.writeString(own.resolve("state.new"), before + step), state, ATOMIC_MOVE);
        for (int turn = 0; turn < MPI.COMM_WORLD.getSize(); turn++) {
            if (turn == rank) {
                Files.writeString(BOOKS.resolve("turns.txt"), rank + ":" + step + "\n", APPEND);
                count();
            }
            MPI.COMM_WORLD.barrier();
        }
        if (rank == 1 && (step == 2 || step == 16)) {
            Path input = BOOKS.resolve("input-" + step);
            Files.writeString(
                    own.resolve("sum-" + step), Files.readString(input).substring(0, 5));
            Files.delete(input);
        }
    }

    private static void count() throws IOException {
        try (RandomAccessFile counter =
                new RandomAccessFile(BOOKS.resolve("counter").toFile(), "rw")) {
            int count = counter.readInt();
            counter.seek(0);
            counter.writeInt(count + 1);
        }
    }
}
