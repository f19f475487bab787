package programs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import mpi.MPI;
import mpi.MPIException;

/** Appends ten rows to a file. It probes first, so under {@code sender-based} it can only restart as a whole. */
public final class Rows {
    private Rows() {}

    public static void main(String[] args) throws MPIException, IOException {
        MPI.Init(args);
        MPI.COMM_WORLD.iProbe(0, 0);
        for (int row = 0; row < 10; row++) {
            Files.writeString(Path.of("rows.txt"), row + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            if (row == 4) {
                System.out.println("in the middle");
                Hold.pass(Hold.MIDDLE);
            }
        }
        MPI.Finalize();
    }
}
