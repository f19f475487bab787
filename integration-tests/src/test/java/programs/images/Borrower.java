package programs.images;

import java.nio.LongBuffer;
import java.util.Arrays;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/**
 * Passes one array through calls for which vmpi needs memory of its own. A reduction that uses such memory is under way at most
 * save points, but not during the last steps, which send nothing long. Arguments: bytes, steps, and last steps.
 */
public final class Borrower {
    private Borrower() {}

    public static void main(String[] args) throws MPIException, InterruptedException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        int next = (world.getRank() + 1) % world.getSize();
        long[] data = new long[Integer.parseInt(args[0]) / Long.BYTES];
        Arrays.setAll(data, i -> (long) i * next);
        for (int step = 0; step < Integer.parseInt(args[1]); step++) {
            step(world, data, next);
            if (world.getRank() == 0) {
                System.out.println(Arrays.hashCode(data));
            }
        }
        for (int step = 0; step < Integer.parseInt(args[2]); step++) {
            world.barrier();
            Thread.sleep(20);
        }
        MPI.Finalize();
    }

    private static void step(Intracomm world, long[] data, int next) throws MPIException, InterruptedException {
        LongBuffer sum = MPI.newLongBuffer(data.length).put(data);
        Request[] requests = {null, world.iAllReduce(sum, data.length, MPI.LONG, MPI.SUM)};
        for (int i = 0; i < 4; i++) {
            Thread.sleep(5);
            world.sendRecvReplace(data, data.length, MPI.LONG, next, 0, MPI.ANY_SOURCE, 0);
        }
        Request.waitAny(requests);
        Arrays.setAll(data, i -> 31 * data[i] + sum.get(i) + next);
    }
}
