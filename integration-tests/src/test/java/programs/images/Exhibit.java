package programs.images;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import mpi.MPI;

/** Something with a state, which each round changes and shows. */
interface Exhibit {
    Object step(int round) throws Exception;

    /** Steps every exhibit in each round, with an MPI call between the rounds, and prints what rank 0's have shown. */
    static void show(Map<String, Exhibit> exhibits, int rounds) throws Exception {
        Set<Runnable> lambdas = new HashSet<>();
        for (int round = 1; round <= rounds; round++) {
            lambdas.add(() -> {});
            if (lambdas.size() > 1) {
                throw new AssertionError("the resumed method has a lambda of its own");
            }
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
