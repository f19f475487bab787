package programs;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Status;
import vmpi.Checkpoint;

/**
 * Several threads of each rank are inside MPI at once. Every message is checked, and a listener's answers depend on the
 * order in which it was asked. Arguments: the number of steps, and {@code saves}, {@code listens} or {@code top}.
 */
public final class ManyThreads {
    private static final int ASK = 1;
    private static final int ANSWER = 2;
    private static final int SWAP = 3;
    private static final int TASK = 10;
    private static final int POLLED = 20;
    private static final int LAST = 21;
    private static final int ROUNDS = 4;
    private static final int POLLS = 10;
    private static final int LARGE = 20_000;

    private final Intracomm world = MPI.COMM_WORLD;
    private final int rank = world.getRank();
    private final int size = world.getSize();
    private final int next = (rank + 1) % size;
    private final int previous = (rank + size - 1) % size;
    private final List<Intracomm> own = List.of(world.dup(), world.dup());
    private final ExecutorService pool = Executors.newFixedThreadPool(3);

    private ManyThreads() throws MPIException {}

    public static void main(String[] args) throws Exception {
        MPI.InitThread(args, MPI.THREAD_MULTIPLE);
        new ManyThreads().run(Integer.parseInt(args[0]), args[1]);
        MPI.Finalize();
    }

    private void run(int steps, String mode) throws Exception {
        long[] state = new long[2];
        Checkpoint.protect("state", state);
        Checkpoint.restore();
        Future<Long> lasting = mode.equals("listens") ? start(() -> receive(world, MPI.ANY_SOURCE, LAST)) : null;
        while (state[0] < steps) {
            state[1] += step(state[0]);
            if (++state[0] % 3 == 0 && !mode.equals("top")) {
                Checkpoint.save();
            }
        }
        if (lasting != null) {
            world.send(new long[1], 1, MPI.LONG, next, LAST);
            lasting.get();
        }
        pool.shutdown();
        world.allReduce(state, 2, MPI.LONG, MPI.SUM);
        System.out.println("balance " + state[1]);
    }

    /** Returns what this rank's listener gave, less what the rank was given. */
    private long step(long step) throws Exception {
        List<Future<Long>> work = new ArrayList<>();
        work.add(start(this::listen));
        work.add(start(() -> poll(step)));
        for (int peer = 0; peer < size; peer++) {
            int partner = peer;
            work.add(start(() -> swap(partner, step)));
        }
        for (Intracomm comm : own) {
            work.add(start(() -> reduce(comm, step)));
        }
        for (int task = 0; task < 3; task++) {
            int tag = TASK + task;
            work.add(pool.submit(() -> pass(tag, step)));
        }
        long balance = 0;
        for (int question = 0; question < ROUNDS * size; question++) {
            world.sSend(new long[] {step + rank}, 1, MPI.LONG, question % size, ASK);
            balance -= receive(world, question % size, ANSWER);
        }
        world.send(new long[] {step}, 1, MPI.LONG, next, POLLED);
        for (Future<Long> part : work) {
            balance += part.get();
        }
        world.barrier();
        return balance;
    }

    private long listen() throws MPIException {
        long given = 0;
        long[] value = new long[1];
        for (long history = 0, left = (long) ROUNDS * size; left > 0; left--) {
            Status asked = left % 2 == 0 ? world.probe(MPI.ANY_SOURCE, ASK) : null;
            int source = world.recv(value, 1, MPI.LONG, asked == null ? MPI.ANY_SOURCE : asked.getSource(), ASK)
                    .getSource();
            history = history * 31 + value[0];
            world.send(new long[] {history}, 1, MPI.LONG, source, ANSWER);
            given += history;
        }
        return given;
    }

    private long poll(long step) throws Exception {
        int misses = 0;
        while (world.iProbe(previous, POLLED) == null && pollsAgain(misses)) {
            misses++;
        }
        return check(receive(world, previous, POLLED), step);
    }

    private long swap(int peer, long step) throws MPIException {
        long[] out = new long[step % 8 == 0 ? LARGE : 1];
        long[] in = new long[out.length];
        out[out.length - 1] = (step * size + rank) * size + peer;
        world.sendRecv(out, out.length, MPI.LONG, peer, SWAP, in, in.length, MPI.LONG, peer, SWAP);
        return check(in[in.length - 1], (step * size + peer) * size + rank);
    }

    private long reduce(Intracomm comm, long step) throws Exception {
        Request barrier = comm.iBarrier();
        int misses = 0;
        while (step % 2 == 1 && !barrier.test() && pollsAgain(misses)) {
            misses++;
        }
        barrier.waitFor();
        Intracomm copy = comm.dup();
        long[] sum = {step};
        copy.allReduce(sum, 1, MPI.LONG, MPI.SUM);
        copy.free();
        return check(sum[0], step * size);
    }

    private long pass(int tag, long step) throws MPIException {
        var in = MPI.newLongBuffer(1);
        Request[] both = {
            world.iRecv(in, 1, MPI.LONG, previous, tag),
            world.iSend(MPI.newLongBuffer(1).put(0, step + tag), 1, MPI.LONG, next, tag)
        };
        both[1 - Request.waitAny(both)].waitFor();
        return check(in.get(0), step + tag);
    }

    private static long receive(Intracomm comm, int source, int tag) throws MPIException {
        long[] value = new long[1];
        comm.recv(value, 1, MPI.LONG, source, tag);
        return value[0];
    }

    /** A replay repeats the program's sleeps, so after a few polls it blocks, as it must while a peer recovers. */
    private static boolean pollsAgain(int misses) throws InterruptedException {
        Thread.sleep(1);
        return misses < POLLS;
    }

    private static long check(long found, long expected) {
        if (found != expected) {
            System.out.println("found " + found + " in place of " + expected);
        }
        return 0;
    }

    private static Future<Long> start(Callable<Long> work) {
        FutureTask<Long> task = new FutureTask<>(work);
        new Thread(task).start();
        return task;
    }
}
