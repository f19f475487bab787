package bench;

import java.util.SplittableRandom;
import mpi.MPI;
import mpi.MPIException;

/**
 * A stencil whose loops and MPI call lie in {@code main}, so that a restored process goes on in a resumed frame. It prints
 * its best step among the last tenth, and the share of its time that it has spent in the call. Arguments: steps, and the
 * size of an array that it only holds, in MiB.
 */
public final class HotLoop {
    private static final int CELLS = 50_000;
    private static final int SWEEPS = 200;

    private record Pair(double left, double right) {}

    private HotLoop() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        int steps = Integer.parseInt(args[0]);
        byte[] held = new byte[Integer.parseInt(args[1]) << 20];
        double[] cells = new SplittableRandom(1).doubles(CELLS).toArray();
        long best = Long.MAX_VALUE;
        long inCall = 0;
        long began = System.nanoTime();
        for (int step = 0; step < steps; step++) {
            long start = System.nanoTime();
            for (int sweep = 0; sweep < SWEEPS; sweep++) {
                for (int i = 0; i < CELLS - 2; i++) {
                    Pair around = new Pair(cells[i + 1], cells[i + 2]);
                    cells[i] = 0.5 * cells[i] + 0.25 * (around.left() + around.right());
                }
            }
            long computed = System.nanoTime();
            best = step < steps - steps / 10 ? best : Math.min(best, computed - start);
            MPI.COMM_WORLD.sendRecvReplace(held, 1, MPI.BYTE, 0, 0, 0, 0);
            inCall += System.nanoTime() - computed;
        }
        long total = System.nanoTime() - began;
        System.out.println("step_s " + best / 1e9 + "\nshare " + (double) inCall / total + "\ntotal_s " + total / 1e9);
        MPI.Finalize();
    }
}
