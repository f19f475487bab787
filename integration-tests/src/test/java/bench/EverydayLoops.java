package bench;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import mpi.MPI;
import mpi.MPIException;

/** Times loops that make no MPI call, but whose hashes, tasks and random numbers a protected rank has to make repeatable. */
public final class EverydayLoops {
    private static final int ROUNDS = 40;

    private static final class Node {}

    @SuppressWarnings("UnusedVariable") // It keeps the compiler from dropping the work.
    private static volatile long sink;

    private EverydayLoops() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        System.out.println("sets_ms " + bestMs(EverydayLoops::fillSets));
        System.out.println("streams_ms " + bestMs(EverydayLoops::runStreams));
        System.out.println("draws_ms " + bestMs(EverydayLoops::throwDarts));
        MPI.Finalize();
    }

    private static long fillSets() {
        long total = 0;
        for (int round = 0; round < 500; round++) {
            Set<Node> set = new HashSet<>();
            for (int i = 0; i < 1000; i++) {
                set.add(new Node());
            }
            total += set.size();
        }
        return total;
    }

    private static long runStreams() {
        double total = 0;
        for (int round = 0; round < 5000; round++) {
            total += IntStream.range(0, 1000).parallel().mapToDouble(Math::sqrt).sum();
        }
        return (long) total;
    }

    private static long throwDarts() {
        return IntStream.range(0, 200)
                .parallel()
                .mapToLong(task -> hitsOf(50_000))
                .sum();
    }

    private static long hitsOf(int darts) {
        long hits = 0;
        for (int i = 0; i < darts; i++) {
            double x = ThreadLocalRandom.current().nextDouble();
            double y = ThreadLocalRandom.current().nextDouble();
            hits += x * x + y * y < 1 ? 1 : 0;
        }
        return hits;
    }

    private static double bestMs(LongSupplier loop) {
        long bestNs = Long.MAX_VALUE;
        for (int round = 0; round < ROUNDS; round++) {
            long startNs = System.nanoTime();
            sink = loop.getAsLong();
            bestNs = Math.min(bestNs, System.nanoTime() - startNs);
        }
        return bestNs / 1e6;
    }
}
