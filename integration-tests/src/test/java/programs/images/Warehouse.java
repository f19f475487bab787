package programs.images;

import java.nio.LongBuffer;
import java.util.concurrent.locks.LockSupport;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Win;

/** The other ranks add to rank 0's window, while that waits in one call. Arguments: the number of steps, and that call's name. */
public final class Warehouse {
    private static final int SHELVES = 512;
    private static final long STEP_NS = 5_000_000;

    private Warehouse() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        int rank = world.getRank();
        LongBuffer stock = MPI.newLongBuffer(SHELVES);
        LongBuffer delivery = MPI.newLongBuffer(SHELVES);
        Win window = new Win(stock, SHELVES, 1, MPI.INFO_NULL, world);
        for (int step = rank == 0 ? 0 : Integer.parseInt(args[0]); step > 0; step--) {
            for (int i = 0; i < SHELVES; i++) delivery.put(i, (long) step * i + rank);
            window.lock(MPI.LOCK_SHARED, 0, 0);
            window.accumulate(delivery, SHELVES, MPI.LONG, 0, 0, SHELVES, MPI.LONG, MPI.SUM);
            window.unlock(0);
            LockSupport.parkNanos(STEP_NS);
        }
        if (args[1].equals("barrier")) {
            world.barrier();
        } else if (args[1].equals("waitAll")) {
            Request.waitAll(new Request[] {world.iBarrier()});
        }
        window.free();
        long sum = 0;
        for (int i = 0; i < SHELVES; i++) sum = 31 * sum + stock.get(i);
        if (rank == 0) System.out.println("stock " + sum);
        MPI.Finalize();
    }
}
