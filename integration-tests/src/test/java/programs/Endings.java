package programs;

import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Rank 1 ends in the way that the argument names, while the others wait for it. */
public final class Endings {
    private Endings() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        int rank = world.getRank();
        world.barrier();
        System.out.println("rank " + rank + " is up");
        if (rank == 1) {
            misbehave(args[0]);
        }
        Hold.pass(Hold.MIDDLE);
        world.barrier();
        MPI.Finalize();
        if (rank == 1 && args[0].equals("leave")) {
            System.exit(0);
        }
        System.out.println("rank " + rank + " has finalized");
        Hold.pass(Hold.END);
        System.out.println("rank " + rank + " is done");
    }

    private static void misbehave(String how) throws MPIException {
        switch (how) {
            case "throw" -> throw new IllegalStateException("planted");
            case "exit" -> System.exit(7);
            case "exit137" -> System.exit(137);
            case "exit0" -> System.exit(0);
            case "abort" -> MPI.COMM_WORLD.abort(5);
            case "halt" -> Runtime.getRuntime().halt(3);
            case "deadlock" -> MPI.COMM_WORLD.recv(new int[1], 1, MPI.INT, 0, 42);
            default -> {}
        }
    }
}
