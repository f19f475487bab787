package bench;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LongSummaryStatistics;
import java.util.SplittableRandom;
import mpi.MPI;
import mpi.MPIException;
import vmpi.Checkpoint;

/** Saves a 1 GiB array, in turn with a plain write and force of the same bytes, and prints the best time of each. */
public final class SaveArray {
    private static final int PIECE = 1 << 20;

    private SaveArray() {}

    public static void main(String[] args) throws MPIException, IOException {
        MPI.Init(args);
        byte[] array = new byte[1 << 30];
        new SplittableRandom(1).nextBytes(array);
        Checkpoint.protect("array", array);
        Checkpoint.restore();
        Path file = Path.of("plain");
        LongSummaryStatistics plain = new LongSummaryStatistics();
        LongSummaryStatistics saves = new LongSummaryStatistics();
        for (int round = 0; round < 6; round++) {
            long start = System.nanoTime();
            write(array, file);
            plain.accept(System.nanoTime() - start);
            Files.delete(file);
            start = System.nanoTime();
            Checkpoint.save();
            // The first two have no older checkpoint to delete.
            saves.accept(round < 2 ? Long.MAX_VALUE : System.nanoTime() - start);
        }
        System.out.println("plain_s " + plain.getMin() / 1e9 + "\nsave_s " + saves.getMin() / 1e9);
        MPI.Finalize();
    }

    private static void write(byte[] array, Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            for (int done = 0; done < array.length; ) {
                done += channel.write(ByteBuffer.wrap(array, done, Math.min(PIECE, array.length - done)));
            }
            channel.force(true);
        }
    }
}
