package programs;

import java.io.IOException;
import java.util.zip.CRC32;
import mpi.MPI;
import mpi.MPIException;
import vmpi.Checkpoint;

/**
 * Saves twice, and is then held. Rank 0 first reads as many bytes of standard input as its argument says, and prints their
 * checksum last. It needs the class that the property {@code needed} names.
 */
public final class Needy {
    private Needy() {}

    public static void main(String[] args) throws MPIException, IOException, ClassNotFoundException {
        MPI.Init(args);
        boolean first = MPI.COMM_WORLD.getRank() == 0;
        CRC32 input = new CRC32();
        input.update(System.in.readNBytes(Integer.parseInt(args[0])));
        Class.forName(System.getProperty("needed", Needy.class.getName()));
        int[] step = {0};
        Checkpoint.protect("step", step);
        Checkpoint.restore();
        while (step[0] < 2) {
            MPI.COMM_WORLD.barrier();
            step[0]++;
            Checkpoint.save();
        }
        MPI.COMM_WORLD.barrier();
        if (first) {
            System.out.println("saved");
        }
        Hold.pass(Hold.MIDDLE);
        MPI.COMM_WORLD.barrier();
        if (first) {
            System.out.println("read " + input.getValue());
        }
        MPI.Finalize();
    }
}
