package programs;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Rank 1 takes another path, in the way that the argument names, once the file {@code changed} exists. */
public final class Strays {
    private static final int ROUNDS = 10;

    private Strays() {}

    public static void main(String[] args) throws MPIException, IOException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        String way = Hold.isThere("changed") ? args[0] : "";
        byte[] bytes = new byte[16];
        if (world.getRank() == 1) {
            stray(world, way, bytes);
        } else {
            while (world.recv(bytes, bytes.length, MPI.BYTE, 1, MPI.ANY_TAG).getCount(MPI.BYTE) > 0) {
                world.send(bytes, 1, MPI.BYTE, 1, 0);
            }
            System.out.println("received all");
        }
        Hold.pass(Hold.MIDDLE);
        world.barrier();
        MPI.Finalize();
    }

    private static void stray(Intracomm world, String way, byte[] bytes) throws MPIException, IOException {
        int rounds = ROUNDS + (way.equals("fewer") ? -1 : way.equals("more") ? 1 : 0);
        for (int round = 0; round < rounds; round++) {
            if (way.equals("contents")) {
                try (InputStream noise = new FileInputStream("/dev/urandom")) {
                    noise.readNBytes(bytes, 0, bytes.length);
                }
            }
            if (way.equals("call")) {
                world.iProbe(0, 0);
            }
            world.send(bytes, bytes.length, MPI.BYTE, 0, way.equals("tag") ? 1 : 0);
            world.recv(bytes, 1, MPI.BYTE, MPI.ANY_SOURCE, way.equals("wait") ? 5 : 0);
        }
        world.send(bytes, 0, MPI.BYTE, 0, 0);
    }
}
