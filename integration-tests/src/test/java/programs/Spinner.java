package programs;

import mpi.MPI;
import mpi.MPIException;

/** Rank 0 spins on the clock and on {@code iProbe}, many million times, and then prints how often. */
public final class Spinner {
    private Spinner() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        Transcript out = new Transcript(MPI.COMM_WORLD.getRank());
        long spins = 0;
        for (long until = System.nanoTime() + 1_000_000_000L; System.nanoTime() < until; spins++) {
            MPI.COMM_WORLD.iProbe(MPI.ANY_SOURCE, 0);
        }
        out.line("spun " + spins);
        MPI.Finalize();
        out.ok();
    }
}
