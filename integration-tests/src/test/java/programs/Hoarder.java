package programs;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import mpi.MPI;

/** Rank 1 fills its heap with small objects that stay reachable: in {@code main}, a {@code thread} or a {@code task}. */
public final class Hoarder {
    private static final List<Object> KEPT = new ArrayList<>(List.of(0));

    private Hoarder() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        MPI.COMM_WORLD.barrier();
        if (MPI.COMM_WORLD.getRank() == 1) {
            switch (args[0]) {
                case "main" -> fill();
                case "task" ->
                    Executors.newSingleThreadExecutor().submit(Hoarder::fill).get();
                default -> {
                    CountDownLatch never = new CountDownLatch(1);
                    new Thread(Hoarder::fill, "filler").start();
                    never.await();
                }
            }
        }
        MPI.COMM_WORLD.barrier();
        MPI.Finalize();
    }

    private static void fill() {
        for (long made = 0; made < Long.MAX_VALUE; made++) {
            KEPT.set(0, new Object[] {KEPT.get(0), new long[100]});
        }
    }
}
