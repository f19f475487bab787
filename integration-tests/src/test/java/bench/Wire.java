package bench;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import mpi.MPI;
import mpi.MPIException;

/** Two ranks on two hosts play ping-pong. Rank 0 prints "name value" lines: half a round trip, and its host's bytes for one. */
public final class Wire {
    private static final int WARM_UPS = 4;
    private static final int ROUNDS = 5;

    private Wire() {}

    public static void main(String[] args) throws MPIException, IOException {
        MPI.Init(args);
        int peer = 1 - MPI.COMM_WORLD.getRank();
        measure("named", 8, peer, 30_000);
        measure("any", 8, MPI.ANY_SOURCE, 30_000);
        measure("long", 64 << 10, peer, 600);
        MPI.Finalize();
    }

    private static void measure(String name, int bytes, int source, int steps) throws MPIException, IOException {
        int rank = MPI.COMM_WORLD.getRank();
        ByteBuffer buffer = MPI.newByteBuffer(bytes);
        double[] micros = new double[WARM_UPS + ROUNDS];
        long bytesBefore = bytesOnTheWire();
        for (int round = 0; round < micros.length; round++) {
            long startNs = System.nanoTime();
            for (int i = 0; i < steps; i++) {
                if (rank == 0) {
                    MPI.COMM_WORLD.send(buffer, bytes, MPI.BYTE, 1, 0);
                }
                MPI.COMM_WORLD.recv(buffer, bytes, MPI.BYTE, source, 0);
                if (rank == 1) {
                    MPI.COMM_WORLD.send(buffer, bytes, MPI.BYTE, 0, 0);
                }
            }
            micros[round] = (System.nanoTime() - startNs) / 2e3 / steps;
        }
        if (rank == 0) {
            Arrays.sort(micros, WARM_UPS, micros.length);
            System.out.println(name + "_us " + micros[WARM_UPS + ROUNDS / 2]);
            System.out.println(name + "_bytes " + (bytesOnTheWire() - bytesBefore) / 2.0 / steps / micros.length);
        }
    }

    /** In and out, with the packets' headers. */
    private static long bytesOnTheWire() throws IOException {
        String[] counts = Files.readString(Path.of("/proc/net/dev"))
                .split("eth0:", -1)[1]
                .strip()
                .split("\\s+", -1);
        return Long.parseLong(counts[0]) + Long.parseLong(counts[8]);
    }
}
