package programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import mpi.Comm;
import mpi.MPI;
import vmpi.Checkpoint;

/** Leaves something in every stored format. Its calls must never change: the folder of one run is kept under test. */
public final class Sample {
    private Sample() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        Comm world = MPI.COMM_WORLD;
        int other = 1 - world.getRank();
        long[] state = {0, world.getRank() == 0 ? new String(System.in.readNBytes(2), UTF_8).hashCode() : 0};
        world.bcast(state, 2, MPI.LONG, 0);
        Checkpoint.protect("state", state);
        Checkpoint.restore();
        while (state[0] < 8) {
            long[] mine = {System.currentTimeMillis() ^ Double.doubleToLongBits(Math.random())};
            long[] theirs = {0};
            world.sendRecv(mine, 1, MPI.LONG, other, 7, theirs, 1, MPI.LONG, MPI.ANY_SOURCE, 7);
            state[1] = state[1] * 31 + mine[0] - theirs[0];
            if (++state[0] % 3 == 0) {
                Checkpoint.save();
            }
        }
        System.out.println("rank " + world.getRank() + " ends with " + state[1]);
        MPI.Finalize();
    }
}
