package programs.api;

import static mpi.MPI.INT;
import static mpi.MPI.SUM;
import static programs.api.Checks.buffer;
import static programs.api.Checks.zeros;

import java.nio.IntBuffer;
import java.util.Arrays;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import vmpi.Checkpoint;

/** Each rank draws tickets from a counter in rank 0's window, appends them to a file, and checkpoints as it goes. */
public final class SavedWindow {
    private static final int STEPS = 60;

    private SavedWindow() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        IntBuffer counter = zeros(1);
        Win window = new Win(counter, 1, 1, MPI.INFO_NULL, world);
        File file = new File(world, "tickets.dat", MPI.MODE_CREATE | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE);
        int[] step = {0};
        Checkpoint.protect("step", step);
        Checkpoint.restore();
        IntBuffer ticket = zeros(1);
        while (step[0] < STEPS) {
            window.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
            window.fetchAndOp(buffer(1), ticket, INT, 0, 0, SUM);
            window.unlock(0);
            file.writeShared(ticket, 1, INT);
            if (++step[0] % 7 == 0) {
                Checkpoint.save();
            }
        }
        file.sync();
        if (world.getRank() == 0) {
            int[] all = new int[1000];
            int count = file.readAt(0, all, all.length, INT).getCount(INT);
            System.out.println("counter " + counter.get(0) + ", and " + count + " numbers with sum "
                    + Arrays.stream(all).sum());
        }
        file.close();
        window.free();
        MPI.Finalize();
    }
}
