import java.util.TreeMap;
import java.util.stream.LongStream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Status;
import vmpi.Checkpoint;

/**
 * A master with workers, and checkpoints: counts the primes in blocks of numbers, which go to whichever worker asks
 * first. Each rank saves when that is due, with no regard to the others. Needs two or more ranks. Arguments: [blocks].
 */
public final class Primes {
    private static final int BLOCK = 20_000;
    private static final int WORK = 1;
    private static final int STOP = 2;
    private static final long NO_BLOCK = -1;

    private static TreeMap<Long, Long> primesByBlock = new TreeMap<>();

    private Primes() {}

    public static void main(String[] args) throws MPIException {
        args = MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        if (world.getRank() == 0) {
            master(world, args.length > 0 ? Integer.parseInt(args[0]) : 1000);
        } else {
            worker(world);
        }
        MPI.Finalize();
    }

    private static void master(Intracomm world, int blocks) throws MPIException {
        long[] nextBlock = {0};
        int[] workers = {world.getSize() - 1};
        Checkpoint.protect("next block", nextBlock);
        Checkpoint.protect("workers", workers);
        Checkpoint.protect("primes", () -> primesByBlock, saved -> primesByBlock = saved);
        Checkpoint.restore();

        long[] answer = new long[2];
        while (workers[0] > 0) {
            int worker = world.recv(answer, 2, MPI.LONG, MPI.ANY_SOURCE, WORK).getSource();
            if (answer[0] != NO_BLOCK) {
                primesByBlock.put(answer[0], answer[1]);
                if (primesByBlock.size() % 100 == 0) {
                    System.out.println(primesByBlock.size() + " blocks are done");
                }
            }
            if (nextBlock[0] < blocks) {
                world.send(nextBlock, 1, MPI.LONG, worker, WORK);
                nextBlock[0]++;
            } else {
                world.send(nextBlock, 0, MPI.LONG, worker, STOP);
                workers[0]--;
            }
            Checkpoint.saveIfDue();
        }
        long primes = primesByBlock.values().stream().mapToLong(Long::longValue).sum();
        System.out.println(primes + " primes lie below " + (long) blocks * BLOCK);
    }

    private static void worker(Intracomm world) throws MPIException {
        long[] answer = {NO_BLOCK, 0};
        Checkpoint.protect("answer", answer);
        Checkpoint.restore();

        while (true) {
            world.send(answer, 2, MPI.LONG, 0, WORK);
            Status order = world.recv(answer, 1, MPI.LONG, 0, MPI.ANY_TAG);
            if (order.getTag() == STOP) {
                return;
            }
            answer[1] = LongStream.range(answer[0] * BLOCK, (answer[0] + 1) * BLOCK)
                    .filter(Primes::isPrime)
                    .count();
            Checkpoint.saveIfDue();
        }
    }

    private static boolean isPrime(long number) {
        for (long divisor = 2; divisor * divisor <= number; divisor++) {
            if (number % divisor == 0) {
                return false;
            }
        }
        return number > 1;
    }
}
