package bench;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;

/** The bare loop that a log of long messages is held against: copies of 1 MiB into a new mapped file. */
public final class MappedCopy {
    private static final int MIB = 1 << 20;
    private static final int STEPS = 64;
    private static final int ROUNDS = 10;

    private MappedCopy() {}

    public static void main(String[] args) throws IOException {
        byte[] message = new byte[MIB];
        long[] roundNs = new long[ROUNDS];
        try (FileChannel file = FileChannel.open(Path.of("mapped"), CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE)) {
            MappedByteBuffer mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, (long) ROUNDS * STEPS * MIB);
            for (int round = 0; round < ROUNDS; round++) {
                FreeMemory.recycle(0, STEPS, MIB);
                long start = System.nanoTime();
                for (int step = 0; step < STEPS; step++) mapped.put(message);
                roundNs[round] = System.nanoTime() - start;
            }
        }
        Arrays.sort(roundNs);
        System.out.println("copy_GBps " + (double) STEPS * MIB / roundNs[ROUNDS / 2]);
    }
}
