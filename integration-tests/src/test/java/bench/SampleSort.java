package bench;

import java.util.Arrays;
import java.util.SplittableRandom;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Sorts random keys across the ranks, so that most of them travel. Arguments: keys for each rank, and rounds. */
public final class SampleSort {
    private static final int SAMPLES = 64;

    private SampleSort() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        SplittableRandom random = new SplittableRandom(world.getRank());
        long[] digest = {0};
        for (int round = 0; round < Integer.parseInt(args[1]); round++) {
            long[] keys = random.longs(Integer.parseInt(args[0])).toArray();
            digest[0] += Arrays.hashCode(sort(world, keys));
        }
        world.allReduce(digest, 1, MPI.LONG, MPI.SUM);
        if (world.getRank() == 0) System.out.println("digest " + digest[0]);
        MPI.Finalize();
    }

    private static long[] sort(Intracomm world, long[] keys) throws MPIException {
        int size = world.getSize();
        long[] samples = new long[SAMPLES * size];
        world.allGather(keys, SAMPLES, MPI.LONG, samples, SAMPLES, MPI.LONG);
        Arrays.sort(samples);
        Arrays.sort(keys);

        int[] starts = new int[size + 1];
        int[] counts = new int[size];
        for (int rank = 1; rank <= size; rank++) {
            int found = rank == size ? keys.length : Arrays.binarySearch(keys, samples[rank * SAMPLES]);
            starts[rank] = found < 0 ? ~found : found;
            counts[rank - 1] = starts[rank] - starts[rank - 1];
        }
        int[] arriving = new int[size];
        world.allToAll(counts, 1, MPI.INT, arriving, 1, MPI.INT);
        int[] places = new int[size + 1];
        for (int rank = 0; rank < size; rank++) places[rank + 1] = places[rank] + arriving[rank];

        long[] mine = new long[places[size]];
        world.allToAllv(keys, counts, starts, MPI.LONG, mine, arriving, places, MPI.LONG);
        Arrays.sort(mine);
        return mine;
    }
}
