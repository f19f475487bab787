package programs;

import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import vmpi.Checkpoint;

/** Two ranks save between a receive and the next send, so that no two of their checkpoints agree. They go on until they are stopped. */
public final class Domino {
    private Domino() {}

    public static void main(String[] args) throws MPIException, InterruptedException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        int other = 1 - world.getRank();
        long[] ball = {0};
        Checkpoint.protect("ball", ball);
        Checkpoint.restore();
        while (true) {
            if (world.getRank() == 1 || ball[0] > 0) {
                world.recv(ball, 1, MPI.LONG, other, 0);
            }
            Checkpoint.save();
            ball[0]++;
            world.send(ball, 1, MPI.LONG, other, 0);
            Thread.sleep(100);
        }
    }
}
