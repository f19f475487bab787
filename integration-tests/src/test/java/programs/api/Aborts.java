package programs.api;

import static programs.api.Checks.same;

import mpi.MPI;
import mpi.MPIException;

/** Rank 1 aborts with code 7, or else makes a fatal mistake, while the others wait for it. */
public final class Aborts {
    private Aborts() {}

    public static void main(String[] args) throws MPIException {
        same(MPI.THREAD_FUNNELED, MPI.InitThread(args, MPI.THREAD_FUNNELED));
        if (MPI.COMM_WORLD.getRank() == 1 && args[0].equals("abort")) {
            MPI.COMM_WORLD.abort(7);
        } else if (MPI.COMM_WORLD.getRank() == 1) {
            MPI.COMM_WORLD.send(new int[2], 3, MPI.INT, 0, 0);
        }
        MPI.Finalize();
    }
}
