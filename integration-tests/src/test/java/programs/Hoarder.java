package programs;

import java.util.ArrayList;
import java.util.List;
import mpi.MPI;
import mpi.MPIException;

/** Rank 1 fills its heap with small objects that stay reachable. */
public final class Hoarder {
    private static final List<Object> KEPT = new ArrayList<>(List.of(0));

    private Hoarder() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        MPI.COMM_WORLD.barrier();
        int rank = MPI.COMM_WORLD.getRank();
        for (long made = 0; rank == 1 && made < Long.MAX_VALUE; made++) {
            KEPT.set(0, new Object[] {KEPT.get(0), new long[100]});
        }
        MPI.COMM_WORLD.barrier();
        MPI.Finalize();
    }
}
