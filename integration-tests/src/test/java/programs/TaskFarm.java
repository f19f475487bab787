package programs;

import java.util.ArrayDeque;
import java.util.Deque;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * A master hands tasks to whichever worker answers first. Each task depends on the order of all
 * earlier answers, so the master recovers only if its wildcard matches are replayed. Needs two or
 * more ranks. Arguments: [tasks].
 */
public class TaskFarm {
    private static final int WORK = 1, STOP = 2, BATCH = 20;

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        Ledger ledger = new Ledger(world);
        Transcript out = new Transcript(world.getRank());
        if (world.getRank() == 0) master(world, ledger, out, args.length > 0 ? Integer.parseInt(args[0]) : 600);
        else worker(world, ledger);
        ledger.audit();
        MPI.Finalize();
        out.ok();
    }

    private static void master(Intracomm world, Ledger ledger, Transcript out, int tasks) throws MPIException {
        long history = 0;
        long[] message = new long[1];
        Deque<Integer> idle = new ArrayDeque<>();
        int workers = world.getSize() - 1;
        for (int handedOut = 0; handedOut < tasks || idle.size() < workers; ) {
            int worker = world.recv(message, 1, MPI.LONG, MPI.ANY_SOURCE, MPI.ANY_TAG)
                    .getSource();
            ledger.received(worker, message[0]);
            history = Ledger.mix(Ledger.mix(history, worker), message[0]);
            idle.add(worker);
            // A batch ends with every worker's answer, so the job cannot outrun a dead one.
            if (handedOut % BATCH == 0 && idle.size() < workers) continue;
            while (handedOut < tasks && !idle.isEmpty()) {
                worker = idle.remove();
                message[0] = history = Ledger.mix(history, handedOut);
                world.send(message, 1, MPI.LONG, worker, WORK);
                ledger.sent(worker, history);
                out.line("task " + ++handedOut + " to rank " + worker);
            }
        }
        for (int worker : idle) world.send(message, 0, MPI.LONG, worker, STOP);
    }

    private static void worker(Intracomm world, Ledger ledger) throws MPIException {
        long[] message = {world.getRank()};
        while (true) {
            world.send(message, 1, MPI.LONG, 0, WORK);
            ledger.sent(0, message[0]);
            if (world.recv(message, 1, MPI.LONG, 0, MPI.ANY_TAG).getTag() == STOP) return;
            ledger.received(0, message[0]);
            long rounds = 1_000_000L + Math.floorMod(message[0], 2_000_000);
            for (long i = 0; i < rounds; i++) message[0] = Ledger.mix(message[0], i);
        }
    }
}
