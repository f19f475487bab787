package programs;

import java.util.Arrays;
import java.util.concurrent.FutureTask;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import mpi.MPI;

/** Does one everyday thing again and again, and needs next to no memory for it. Arguments: which thing, and the steps. */
public final class Churner {
    private static final int PER_STEP = 10_000;

    private Churner() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        ThreadPoolExecutor full = new ThreadPoolExecutor(
                1, 1, 0, TimeUnit.SECONDS, new SynchronousQueue<>(), new ThreadPoolExecutor.DiscardPolicy());
        for (int step = Integer.parseInt(args[1]); step > 0; step--) {
            switch (args[0]) {
                case "threads" -> fillOnANewThread(new long[1 << 19]);
                case "dropped" ->
                    IntStream.range(0, PER_STEP).forEach(i -> full.execute(() -> LockSupport.parkNanos(1_000_000)));
                default -> IntStream.range(0, PER_STEP).forEach(i -> new FutureTask<>(() -> System.nanoTime()).run());
            }
            MPI.COMM_WORLD.barrier();
            MPI.COMM_WORLD.sendRecvReplace(new int[1], 1, MPI.INT, 0, 0, 0, 0);
        }
        full.shutdown();
        MPI.Finalize();
    }

    private static void fillOnANewThread(long[] data) throws InterruptedException {
        Thread thread = new Thread() {
            @Override
            public void run() {
                Arrays.fill(data, System.nanoTime());
            }
        };
        thread.start();
        thread.join();
    }
}
