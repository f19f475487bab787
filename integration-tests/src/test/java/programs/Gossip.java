package programs;

import java.nio.LongBuffer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;

/**
 * Makes every kind of choice that MPI offers. Each outcome, down to the number of failed polls, goes
 * into the rank's state, and the state decides the size and content of its next messages.
 * Arguments: [steps].
 */
public class Gossip {
    private static final int ANY = MPI.ANY_SOURCE, LARGE = 40_000, STYLES = 10;

    private final Intracomm world = MPI.COMM_WORLD;
    private final Ledger ledger = new Ledger(world);
    private final LongBuffer[] inbox = {MPI.newLongBuffer(LARGE), MPI.newLongBuffer(LARGE)};
    private final LongBuffer outbox = MPI.newLongBuffer(LARGE);
    private long state = world.getRank();
    private int tag;

    private Gossip() throws MPIException {}

    public static void main(String[] args) throws MPIException, InterruptedException {
        MPI.Init(args);
        Gossip gossip = new Gossip();
        Transcript out = new Transcript(MPI.COMM_WORLD.getRank());
        for (int step = 1, steps = args.length > 0 ? Integer.parseInt(args[0]) : 600; step <= steps; step++) {
            gossip.step(step);
            out.line("step " + step + " state " + Long.toHexString(gossip.state));
            Thread.sleep(Math.floorMod(gossip.state, 3));
        }
        gossip.ledger.audit();
        MPI.Finalize();
        out.ok();
    }

    private void step(int step) throws MPIException {
        tag = step;
        int rank = world.getRank(), size = world.getSize();
        int count = Math.floorMod(state, 8) == 0 ? LARGE : 1 + Math.floorMod(state, 50);
        for (int i = 0; i < count; i++) outbox.put(i, state + i);
        int near = (rank + 1) % size, far = (rank + 2) % size;
        Request[] sends = {
            world.iSend(outbox, count, MPI.LONG, near, tag), world.isSend(outbox, count, MPI.LONG, far, tag)
        };
        ledger.sent(near, digest(outbox, count));
        ledger.sent(far, digest(outbox, count));
        receiveTwo((step + rank) % STYLES);
        while (!Request.testAll(sends)) miss();
        note(Double.doubleToLongBits(MPI.wtime()));
    }

    private void receiveTwo(int style) throws MPIException {
        if (style < 6) {
            receiveOne(style);
            receiveOne(style);
            return;
        }
        Request[] posted = {post(0), post(1)};
        if (style == 6) {
            take(1, posted[1].waitStatus());
            take(0, posted[0].waitStatus());
            return;
        }
        for (int left = 2; left > 0; ) {
            Status[] done = switch (style) {
                case 7 -> new Status[] {Request.waitAnyStatus(posted)};
                case 8 -> Request.waitSomeStatus(posted);
                default -> Request.testSomeStatus(posted);
            };
            for (Status status : done) take(status.getIndex(), status);
            left -= done.length;
            miss();
        }
    }

    private void receiveOne(int style) throws MPIException {
        Status status;
        switch (style) {
            case 0 -> status = world.recv(inbox[0], LARGE, MPI.LONG, ANY, tag);
            case 1 -> {
                while ((status = world.iProbe(ANY, tag)) == null) miss();
                status = world.recv(inbox[0], status.getCount(MPI.LONG), MPI.LONG, status.getSource(), tag);
            }
            case 2 -> {
                Message message = new Message();
                while ((status = message.imProbe(ANY, tag, world)) == null) miss();
                status = message.mRecv(inbox[0], status.getCount(MPI.LONG), MPI.LONG);
            }
            case 3 -> {
                do {
                    miss();
                    Request request = post(0);
                    if (request.getStatus() == null) request.cancel();
                    status = request.waitStatus();
                } while (status.isCancelled());
            }
            case 4 -> {
                Prequest request = world.recvInit(inbox[0], LARGE, MPI.LONG, ANY, tag);
                request.start();
                while ((status = request.testStatus()) == null) miss();
                request.free();
            }
            default ->
                status = world.recv(
                        inbox[0], LARGE, MPI.LONG, world.probe(ANY, tag).getSource(), tag);
        }
        take(0, status);
    }

    private Request post(int slot) throws MPIException {
        return world.iRecv(inbox[slot], LARGE, MPI.LONG, ANY, tag);
    }

    private void take(int slot, Status status) throws MPIException {
        long digest = digest(inbox[slot], status.getCount(MPI.LONG));
        ledger.received(status.getSource(), digest);
        note(digest + slot);
    }

    @SuppressWarnings("ThreadPriorityCheck")
    private void miss() {
        note(-1);
        Thread.yield();
    }

    private void note(long outcome) {
        state = Ledger.mix(state, outcome);
    }

    private static long digest(LongBuffer buffer, int count) {
        long digest = count;
        for (int i = 0; i < count; i++) digest = digest * 31 + buffer.get(i);
        return digest;
    }
}
