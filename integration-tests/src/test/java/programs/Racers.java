package programs;

import java.util.concurrent.FutureTask;
import mpi.Intracomm;
import mpi.MPI;

/**
 * On each rank one thread blocks in a receive, while another sends to every rank, its own too. The receive is from any
 * source, unless the argument is "named".
 */
public final class Racers {
    private static final int ROUNDS = 200;

    private Racers() {}

    public static void main(String[] args) throws Exception {
        int level = MPI.InitThread(args, MPI.THREAD_MULTIPLE);
        Intracomm world = MPI.COMM_WORLD;
        int size = world.getSize();
        boolean named = args.length > 0 && args[0].equals("named");
        FutureTask<Long> receiver = new FutureTask<>(() -> {
            long sum = 0;
            int[] value = new int[1];
            for (int i = 0; i < ROUNDS * size; i++) {
                world.recv(value, 1, MPI.INT, named ? i % size : MPI.ANY_SOURCE, 0);
                sum += value[0];
            }
            return sum;
        });
        new Thread(receiver).start();
        for (int round = 0; round < ROUNDS; round++) {
            for (int peer = 0; peer < size; peer++) {
                world.sSend(new int[] {round}, 1, MPI.INT, peer, 0);
            }
        }
        System.out.println("multiple " + (level == MPI.THREAD_MULTIPLE) + ", sum " + receiver.get());
        Hold.pass(Hold.MIDDLE);
        world.barrier();
        MPI.Finalize();
    }
}
