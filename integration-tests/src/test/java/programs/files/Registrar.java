package programs.files;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import programs.Hold;

/**
 * In each step every rank appends to a file, replaces another and overwrites part of a third; now and then it replaces a big
 * one. What it prints depends on all of them. Arguments: a FOLDER, and the steps.
 */
public final class Registrar {
    private static final int BIG_BYTES = 1 << 20;

    private Registrar() {}

    public static void main(String[] args) throws Exception {
        run(args, new Saver() {});
    }

    /** What a program that makes its own checkpoints adds. */
    interface Saver {
        default void restore(long[] step) throws MPIException {}

        default void afterStep(long step) throws MPIException {}
    }

    static void run(String[] args, Saver saver) throws Exception {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        Path own = Files.createDirectories(Path.of(args[0], "rank-" + world.getRank()));
        int steps = Integer.parseInt(args[1]);

        Files.writeString(own.resolve("state"), String.valueOf(world.getRank()));
        Files.write(own.resolve("table"), new byte[64]);
        Files.write(own.resolve("big"), new byte[BIG_BYTES]);
        long[] step = {0};
        saver.restore(step);
        while (step[0] < steps) {
            long[] sum = {change(own, ++step[0])};
            world.allReduce(sum, 1, MPI.LONG, MPI.SUM);
            if (world.getRank() == 0) {
                System.out.println("step " + step[0] + " " + sum[0]);
            }
            saver.afterStep(step[0]);
            Hold.pass("at-" + step[0]);
            Thread.sleep(5);
        }
        MPI.Finalize();
    }

    private static long change(Path own, long step) throws IOException {
        long value = (Long.parseLong(Files.readString(own.resolve("state"))) * 31 + step) % 1_000_003;
        Files.move(
                Files.writeString(own.resolve("next"), String.valueOf(value)),
                own.resolve("state"),
                StandardCopyOption.ATOMIC_MOVE);
        Files.writeString(own.resolve("list"), value + "\n", CREATE, APPEND);
        try (RandomAccessFile table = new RandomAccessFile(own.resolve("table").toFile(), "rw")) {
            table.seek(step % 64);
            int old = table.read();
            table.seek(step % 64);
            table.write(old + (int) value);
            value += old;
        }
        if (step % 25 == 0) {
            byte[] big = Files.readAllBytes(own.resolve("big"));
            big[(int) step]++;
            Files.move(Files.write(own.resolve("next"), big), own.resolve("big"), StandardCopyOption.ATOMIC_MOVE);
            value += Arrays.hashCode(big);
        }
        return value + Files.size(own.resolve("list"));
    }
}
