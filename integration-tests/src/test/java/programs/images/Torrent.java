package programs.images;

import java.nio.LongBuffer;
import java.util.Arrays;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import programs.Hold;

/** Passes long messages round a ring, each made from the last. It waits in the middle. Arguments: bytes and rounds. */
public final class Torrent {
    private Torrent() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        int rank = world.getRank();
        int size = world.getSize();
        int count = Integer.parseInt(args[0]) / Long.BYTES;
        int rounds = Integer.parseInt(args[1]);
        LongBuffer outbox = MPI.newLongBuffer(count);
        long[] inbox = new long[count];
        long state = rank;
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < count; i++) {
                outbox.put(i, state + i);
            }
            Request send = world.iSend(outbox, count, MPI.LONG, (rank + 1) % size, 0);
            if (rank == 0) {
                System.out.println("round " + round + " " + state);
            }
            if (round == rounds / 2) {
                Hold.pass(Hold.MIDDLE);
            }
            world.recv(inbox, count, MPI.LONG, (rank + size - 1) % size, 0);
            send.waitFor();
            state = state * 31 + Arrays.hashCode(inbox);
        }
        Hold.pass(Hold.END);
        MPI.Finalize();
    }
}
