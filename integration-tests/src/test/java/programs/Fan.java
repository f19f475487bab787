package programs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Rank 0 sends to each other rank in turn. The last rank then prints how many bytes it has received, and how many its process
 * has read . Arguments: the bytes in a message, and the number of rounds.
 */
public final class Fan {
    private Fan() {}

    public static void main(String[] args) throws MPIException, IOException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        byte[] message = new byte[Integer.parseInt(args[0])];
        int rounds = Integer.parseInt(args[1]);
        for (int round = 0; round < rounds; round++) {
            for (int peer = 1; world.getRank() == 0 && peer < world.getSize(); peer++) {
                world.send(message, message.length, MPI.BYTE, peer, 0);
            }
            if (world.getRank() > 0) world.recv(message, message.length, MPI.BYTE, 0, 0);
        }
        world.barrier();
        if (world.getRank() == world.getSize() - 1) {
            System.out.println("received " + (long) rounds * message.length);
            System.out.println("read "
                    + Files.readAllLines(Path.of("/proc/self/io")).get(0).substring("rchar: ".length()));
        }
        MPI.Finalize();
    }
}
