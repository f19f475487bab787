package programs.mpj;

import java.util.stream.IntStream;
import mpi.Intracomm;
import mpi.MPI;

/** A part of mpiJava 1.2, on a ring of four ranks. */
abstract class Chapter {
    final Intracomm world = MPI.COMM_WORLD;
    final int rank = world.Rank();
    final int next = (rank + 1) % 4;
    final int previous = (rank + 3) % 4;
    final Notes notes = new Notes();

    abstract void run() throws Exception;

    static int[] ints(int... values) {
        return values;
    }

    /** So many numbers, from a hundred times the rank on. */
    int[] numbers(int count) {
        return IntStream.range(100 * rank, 100 * rank + count).toArray();
    }
}
