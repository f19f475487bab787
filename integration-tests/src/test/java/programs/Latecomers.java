package programs;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Two threads of rank 1 send to rank 0. Once the test has made the file {@link #AGAIN}, they come in the other order.
 * The argument says how: {@code late} if the first is merely slow, {@code swapped} if each does the other's work,
 * {@code locked} if the second holds a lock that the first needs, and {@code racy} if the first sends another value.
 */
public final class Latecomers {
    public static final String AGAIN = "again";

    private static final long SLOW_MS = 4_000;

    private Latecomers() {}

    public static void main(String[] args) throws Exception {
        MPI.InitThread(args, MPI.THREAD_MULTIPLE);
        Intracomm world = MPI.COMM_WORLD;
        if (world.getRank() == 1) {
            sendFromTwoThreads(Hold.isThere(AGAIN) ? args[0] : "first");
        } else {
            int[] value = new int[1];
            world.recv(value, 1, MPI.INT, 1, 0);
            world.recv(value, 1, MPI.INT, 1, 1);
        }
        world.barrier();
        System.out.println("sent");
        Hold.pass(Hold.MIDDLE);
        world.barrier();
        MPI.Finalize();
    }

    private static void sendFromTwoThreads(String how) throws Exception {
        Object lock = new Object();
        CountDownLatch started = new CountDownLatch(1);
        FutureTask<Void> helper = new FutureTask<>(() -> {
            if (how.equals("late")) {
                Thread.sleep(SLOW_MS);
            }
            started.await();
            synchronized (lock) {
                send(how.equals("swapped") ? 1 : 0, how.equals("racy") ? 1 : 0);
            }
            return null;
        });
        new Thread(helper).start();
        switch (how) {
            case "locked" -> {
                synchronized (lock) {
                    started.countDown();
                    send(1, 0);
                }
            }
            case "swapped" -> {
                send(0, 0);
                started.countDown();
            }
            default -> {
                started.countDown();
                if (how.equals("first")) {
                    helper.get();
                }
                send(1, 0);
            }
        }
        helper.get();
    }

    private static void send(int tag, int value) throws MPIException {
        MPI.COMM_WORLD.send(new int[] {value}, 1, MPI.INT, 0, tag);
    }
}
