package programs;

import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Every rank sends every other a block of each size in the arguments, and checks what it gets. */
public final class Crowd {
    private Crowd() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        int rank = world.getRank();
        System.out.print(rank == 0 ? "ready\n" : "");
        Hold.pass(Hold.MIDDLE);
        for (String size : args) {
            int block = Integer.parseInt(size);
            byte[] out = new byte[block * world.getSize()];
            byte[] in = new byte[out.length];
            for (int i = 0; i < out.length; i++) {
                out[i] = (byte) (31 * rank + i / block + i % block % 251);
            }
            world.allToAll(out, block, MPI.BYTE, in, block, MPI.BYTE);
            for (int i = 0; i < in.length; i++) {
                if (in[i] != (byte) (31 * (i / block) + rank + i % block % 251)) {
                    throw new AssertionError("byte " + i + " of rank " + rank);
                }
            }
        }
        world.barrier();
        System.out.print(rank == 0 ? "exchanged\n" : "");
        Hold.pass(Hold.END);
        world.barrier();
        MPI.Finalize();
    }
}
