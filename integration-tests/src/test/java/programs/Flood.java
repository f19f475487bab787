package programs;

import java.nio.LongBuffer;
import java.util.Arrays;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import vmpi.Checkpoint;

/**
 * Passes messages round a ring, each made from the last. It waits in the middle, with a message in flight. Arguments:
 * bytes, rounds, and {@code save} for {@code saveIfDue}.
 */
public final class Flood {
    private Flood() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        int rank = world.getRank();
        int size = world.getSize();
        int count = Integer.parseInt(args[0]) / Long.BYTES;
        int rounds = Integer.parseInt(args[1]);
        boolean saves = args.length > 2;
        LongBuffer outbox = MPI.newLongBuffer(count);
        long[] inbox = new long[count];
        long[] state = {0, rank};
        if (saves) {
            Checkpoint.protect("state", state);
            Checkpoint.restore();
        }
        while (state[0] < rounds) {
            for (int i = 0; i < count; i++) {
                outbox.put(i, state[1] + i);
            }
            Request send = world.iSend(outbox, count, MPI.LONG, (rank + 1) % size, 0);
            if (rank == 0) {
                System.out.println("round " + state[0] + " " + state[1]);
            }
            if (state[0] == rounds / 2) {
                Hold.pass(Hold.MIDDLE);
            }
            world.recv(inbox, count, MPI.LONG, (rank + size - 1) % size, 0);
            send.waitFor();
            state[1] = Ledger.mix(state[1], Arrays.hashCode(inbox));
            state[0]++;
            if (saves) {
                Checkpoint.saveIfDue();
            }
        }
        Hold.pass(Hold.END);
        MPI.Finalize();
    }
}
