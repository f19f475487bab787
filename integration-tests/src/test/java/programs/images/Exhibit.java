package programs.images;

import java.util.Map;
import mpi.MPI;

/** Something with a state, which each round changes and shows. */
interface Exhibit {
    Object step(int round) throws Exception;

    /** Steps every exhibit in each round, with an MPI call between the rounds, and prints what rank 0's have shown. */
    static void show(Map<String, Exhibit> exhibits, int rounds) throws Exception {
        for (int round = 1; round <= rounds; round++) {
            MPI.COMM_WORLD.barrier();
            for (Map.Entry<String, Exhibit> exhibit : exhibits.entrySet()) {
                Object shown = exhibit.getValue().step(round);
                if (MPI.COMM_WORLD.getRank() == 0) {
                    System.out.println(round + " " + exhibit.getKey() + ": " + shown);
                }
            }
        }
    }
}
