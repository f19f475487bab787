package programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import mpi.Comm;
import mpi.MPI;

/** Rank 0 takes messages in whatever order they come, and then throws with that order, a time and a random number. */
public final class Unlucky {
    private static final int EACH = 20;

    private Unlucky() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        Comm world = MPI.COMM_WORLD;
        int[] value = {world.getRank()};
        if (world.getRank() > 0) {
            for (int i = 0; i < EACH; i++) {
                world.sSend(value, 1, MPI.INT, 0, 0);
            }
            System.out.println("rank " + world.getRank() + " has sent all");
        } else {
            StringBuilder order = new StringBuilder(new String(System.in.readNBytes(Integer.parseInt(args[0])), UTF_8));
            for (int i = 0; i < EACH * (world.getSize() - 1); i++) {
                world.recv(value, 1, MPI.INT, MPI.ANY_SOURCE, 0);
                order.append(value[0]);
                if (Boolean.getBoolean("chatty")) {
                    System.out.println("rank " + world.getRank() + " has heard from " + value[0]);
                }
            }
            throw new IllegalStateException("unlucky " + order + " " + System.nanoTime() + " " + Math.random());
        }
        MPI.Finalize();
    }
}
