package programs;

import java.nio.LongBuffer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/**
 * Checks MPI's ordering: bursts of small and large messages with one tag arrive as sent, and a
 * synchronous send does not complete before its receive. Every rank prints. Arguments: [steps].
 */
public class Bursts {
    private static final int BURST = 12, LARGE = 20_000, DATA = 1, GO = 2, SYNCHRONOUS = 3;

    public static void main(String[] args) throws MPIException, InterruptedException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        int rank = world.getRank(), size = world.getSize(), next = (rank + 1) % size, before = (rank + size - 1) % size;
        Transcript out = Transcript.onEveryRank(rank);
        LongBuffer[] outbox = new LongBuffer[BURST];
        for (int i = 0; i < BURST; i++) outbox[i] = MPI.newLongBuffer(LARGE);
        long[] inbox = new long[LARGE], none = {};

        for (int step = 1, steps = args.length > 0 ? Integer.parseInt(args[0]) : 160; step <= steps; step++) {
            Request[] sends = new Request[BURST];
            for (int i = 0; i < BURST; i++) {
                int count = length(step, i);
                outbox[i].put(0, step).put(count - 1, i);
                sends[i] = world.iSend(outbox[i], count, MPI.LONG, next, DATA);
            }
            Request synchronous = world.isSend(outbox[0], 1, MPI.LONG, next, SYNCHRONOUS);
            Thread.sleep(10);
            expect(!synchronous.test(), "a synchronous send completed before its receive");
            world.sendRecv(none, 0, MPI.LONG, next, GO, inbox, 0, MPI.LONG, before, GO);

            for (int i = 0; i < BURST; i++) {
                int source = i % 3 == 0 ? MPI.ANY_SOURCE : before, tag = i % 2 == 0 ? MPI.ANY_TAG : DATA;
                int count = world.recv(inbox, LARGE, MPI.LONG, source, tag).getCount(MPI.LONG);
                expect(
                        count == length(step, i) && inbox[0] == step && inbox[count - 1] == i,
                        "a message overtook another");
            }
            world.recv(inbox, 1, MPI.LONG, before, SYNCHRONOUS);
            synchronous.waitFor();
            Request.waitAll(sends);
            out.line("step " + step);
        }
        MPI.Finalize();
        out.ok();
    }

    private static int length(int step, int index) {
        return (step + index) % 5 == 0 ? LARGE : 2 + step * index % 700;
    }

    private static void expect(boolean holds, String otherwise) throws MPIException {
        if (holds) return;
        System.err.println("WRONG: " + otherwise);
        MPI.COMM_WORLD.abort(9);
    }
}
