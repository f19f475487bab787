package example;

import java.io.IOException;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;
import org.agrona.collections.LongArrayList;
import org.slf4j.LoggerFactory;

/** Passes a counter round a ring, once for each byte of standard input. Each rank adds one. */
public final class Ring {
    private Ring() {}

    public static void main(String[] args) throws MPIException, IOException {
        MPI.Init(args);
        Comm world = MPI.COMM_WORLD;
        int rank = world.getRank();
        int size = world.getSize();
        LongArrayList seen = new LongArrayList();
        long[] counter = {0};
        for (int lap = 1; lap <= Integer.parseInt(args[0]); lap++) {
            if (rank == 0) {
                System.in.read();
            } else {
                world.recv(counter, 1, MPI.LONG, rank - 1, 0);
            }
            counter[0]++;
            world.send(counter, 1, MPI.LONG, (rank + 1) % size, 0);
            if (rank == 0) {
                world.recv(counter, 1, MPI.LONG, MPI.ANY_SOURCE, 0);
                seen.addLong(counter[0]);
                System.out.println("lap " + lap + ": " + counter[0]);
            }
        }
        if (rank == 0) {
            LoggerFactory.getLogger(Ring.class).info("saw {}", seen);
        }
        MPI.Finalize();
    }
}
