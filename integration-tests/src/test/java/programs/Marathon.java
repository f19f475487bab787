package programs;

import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import vmpi.Checkpoint;

/** Gossips, with wildcards, clocks, random numbers and checkpoints, until the file {@code enough} exists. */
public final class Marathon {
    private Marathon() {}

    public static void main(String[] args) throws MPIException, InterruptedException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        int rank = world.getRank();
        int size = world.getSize();
        Ledger ledger = new Ledger(world);
        long[] state = {0, rank};
        int[] enough = {0};
        ledger.protect();
        Checkpoint.protect("state", state);
        Checkpoint.protect("enough", enough);
        Checkpoint.restore();
        LongBuffer outbox = MPI.newLongBuffer(4_000);
        long[] inbox = new long[outbox.capacity()];
        while (enough[0] == 0) {
            outbox.put(0, Ledger.mix(state[1], System.nanoTime() + new Random().nextLong()));
            int count = 1 + Math.floorMod(state[1], inbox.length);
            Request[] sends = new Request[2];
            for (int i = 0; i < sends.length; i++) {
                sends[i] = world.isSend(outbox, count, MPI.LONG, (rank + i + 1) % size, 0);
                ledger.sent((rank + i + 1) % size, outbox.get(0));
            }
            for (int i = 0; i < sends.length; i++) {
                ledger.received(
                        world.recv(inbox, inbox.length, MPI.LONG, MPI.ANY_SOURCE, 0)
                                .getSource(),
                        inbox[0]);
                state[1] = Ledger.mix(state[1], inbox[0]);
            }
            state[1] += Request.waitAny(sends);
            Request.waitAll(sends);
            if (rank == 0) {
                System.out.println("step " + state[0]);
                enough[0] = Files.exists(Path.of("enough")) ? 1 : 0;
            }
            world.allReduce(enough, 1, MPI.INT, MPI.MAX);
            state[0]++;
            Thread.sleep(2);
            Checkpoint.saveIfDue();
        }
        ledger.audit();
        MPI.Finalize();
    }
}
