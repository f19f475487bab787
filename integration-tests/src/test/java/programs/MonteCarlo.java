package programs;

import java.util.Random;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Estimates pi the way real programs do: unseeded random numbers, and work sized by the clock.
 * Arguments: [rounds].
 */
public class MonteCarlo {
    public static void main(String[] args) throws MPIException {
        Random random = new Random();
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        int rank = world.getRank();
        Ledger ledger = new Ledger(world);
        Transcript out = new Transcript(rank);
        long[] all = new long[2 * world.getSize()];
        long inside = 0, thrown = 0;
        for (int round = 1, rounds = args.length > 0 ? Integer.parseInt(args[0]) : 600; round <= rounds; round++) {
            long[] seed = {System.currentTimeMillis()};
            world.bcast(seed, 1, MPI.LONG, 0);
            Random common = new Random(seed[0]);

            long[] mine = {0, 0};
            for (long until = System.nanoTime() + 1_000_000; System.nanoTime() < until; ) {
                for (int i = 0; i < 500; i++, mine[1]++) {
                    double x = random.nextDouble(), y = (Math.random() + common.nextDouble()) % 1;
                    if (x * x + y * y < 1) mine[0]++;
                }
            }
            world.allGather(mine, 2, MPI.LONG, all, 2, MPI.LONG);
            for (int peer = 0; peer < world.getSize(); peer++) {
                ledger.sent(peer, Ledger.mix(mine[0], mine[1]));
                ledger.received(peer, Ledger.mix(all[2 * peer], all[2 * peer + 1]));
                inside += all[2 * peer];
                thrown += all[2 * peer + 1];
            }
            out.line("round " + round + " pi " + 4.0 * inside / Math.max(thrown, 1));
        }
        ledger.audit();
        MPI.Finalize();
        out.ok();
    }
}
