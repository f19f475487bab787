package programs.mpj;

import java.util.Arrays;
import mpi.MPI;

/** What one rank has seen. Rank 0 prints every rank's, so that the order is fixed. */
final class Notes {
    private final StringBuilder line = new StringBuilder();

    Notes add(Object... values) {
        line.append(' ').append(Arrays.deepToString(values));
        return this;
    }

    /** Collective. */
    void print(String title) {
        String[] all = new String[MPI.COMM_WORLD.Size()];
        MPI.COMM_WORLD.Gather(new String[] {line.toString()}, 0, 1, MPI.OBJECT, all, 0, 1, MPI.OBJECT, 0);
        line.setLength(0);
        if (MPI.COMM_WORLD.Rank() == 0) {
            System.out.println(title + ":" + String.join(" |", all));
        }
    }
}
