package programs.api;

import static mpi.MPI.INT;
import static programs.api.Checks.buffer;
import static programs.api.Checks.fails;
import static programs.api.Checks.holds;
import static programs.api.Checks.ints;
import static programs.api.Checks.same;
import static programs.api.Checks.that;
import static programs.api.Checks.zeros;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import mpi.Comm;
import mpi.Count;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;

/** Sends in every mode, receives and probes, around a ring. */
final class MessageChapter implements Checks.Step {
    private final Comm comm = MPI.COMM_WORLD;
    private final int rank;
    private final int next;
    private final int previous;

    MessageChapter(int rank) {
        this.rank = rank;
        this.next = (rank + 1) % 4;
        this.previous = (rank + 3) % 4;
    }

    @Override
    public void run() throws MPIException {
        modes();
        exchanges();
        probes();
        matchedProbes();
        mistakes();
    }

    private void modes() throws MPIException {
        byte[] room = new byte[100_000];
        MPI.attachBuffer(room);
        IntBuffer own = buffer(rank);
        arrives(() -> comm.send(own, 1, INT, next, 1));
        arrives(() -> comm.sSend(own, 1, INT, next, 1));
        arrives(() -> comm.bSend(own, 1, INT, next, 1));
        arrives(() -> comm.rSend(own, 1, INT, next, 1));
        arrives(() -> comm.iSend(own, 1, INT, next, 1).waitFor());
        arrives(() -> comm.isSend(own, 1, INT, next, 1).waitFor());
        arrives(() -> comm.ibSend(own, 1, INT, next, 1).waitFor());
        arrives(() -> comm.irSend(own, 1, INT, next, 1).waitFor());
        for (Prequest send : List.of(
                comm.sendInit(own, 1, INT, next, 1),
                comm.sSendInit(own, 1, INT, next, 1),
                comm.bSendInit(own, 1, INT, next, 1),
                comm.rSendInit(own, 1, INT, next, 1))) {
            arrives(() -> {
                send.start();
                send.waitFor();
            });
            send.free();
        }
        int[] large = new int[20_000];
        Arrays.fill(large, rank);
        comm.bSend(large, large.length, INT, next, 2);
        comm.recv(large, large.length, INT, previous, 2);
        same(previous, large[large.length - 1]);
        that(MPI.detachBuffer() == room);
    }

    private void arrives(Checks.Step send) throws MPIException {
        IntBuffer into = buffer(-1);
        Request receive = comm.iRecv(into, 1, INT, previous, 1);
        comm.barrier();
        send.run();
        receive.waitFor();
        holds(into, previous);
    }

    private void exchanges() throws MPIException {
        int[] into = new int[3];
        Status status = comm.sendRecv(ints(rank, 9), 2, INT, next, 5, into, 3, INT, MPI.ANY_SOURCE, 5);
        same(ints(previous, 9, 0), into);
        same(ints(previous, 5, 2), ints(status.getSource(), status.getTag(), status.getCount(INT)));
        same(MPI.SUCCESS, status.getError());
        comm.sendRecvReplace(into, 3, INT, previous, 6, next, MPI.ANY_TAG);
        same(rank, into[0]);
        same(MPI.PROC_NULL, comm.recv(null, 0, INT, MPI.PROC_NULL, 0).getSource());
        status.setElements(INT, 5);
        same(5, status.getElements(INT));
        status.setElementsX(INT, new Count(1L << 33));
        same(1L << 33, status.getElementsX(INT).getCount());
        same(MPI.UNDEFINED, status.getCount(INT));
        status.setCancelled(true);
        that(status.isCancelled());
    }

    private void probes() throws MPIException {
        same(null, comm.iProbe(MPI.ANY_SOURCE, 99));
        comm.send(new double[] {1, 2, rank}, 3, MPI.DOUBLE, next, 7);
        double[] into = new double[comm.probe(MPI.ANY_SOURCE, 7).getCount(MPI.DOUBLE)];
        same(previous, comm.iProbe(previous, 7).getSource());
        comm.recv(into, 3, MPI.DOUBLE, previous, 7);
        same(new double[] {1, 2, previous}, into);
    }

    private void matchedProbes() throws MPIException {
        comm.send(ints(10), 1, INT, next, 8);
        comm.send(ints(20), 1, INT, next, 8);
        Message first = new Message();
        Message second = new Message();
        same(previous, first.mProbe(MPI.ANY_SOURCE, 8, comm).getSource());
        comm.probe(previous, 8);
        same(1, second.imProbe(previous, 8, comm).getCount(INT));
        IntBuffer into = zeros(2);
        second.imRecv(into, 1, INT).waitFor();
        same(8, first.mRecv(MPI.slice(into, 1), 1, INT).getTag());
        holds(into, 20, 10);
        that(first.isNull());
        first.mProbe(MPI.PROC_NULL, 0, comm);
        that(first.isNoProc());
        same(0, first.mRecv(null, 0, INT).getCount(INT));
    }

    private void mistakes() throws MPIException {
        int[] two = new int[2];
        fails(MPI.ERR_RANK, "is 4; it must be from 0 to 3", () -> comm.send(two, 1, INT, 4, 0));
        fails(MPI.ERR_TAG, "-5", () -> comm.send(two, 1, INT, 0, -5));
        fails(MPI.ERR_COUNT, "-1", () -> comm.recv(two, -1, INT, 0, 0));
        fails(MPI.ERR_COUNT, "12 bytes, but the buffer holds 8", () -> comm.send(two, 3, INT, 0, 0));
        fails(MPI.ERR_BUFFER, "String", () -> comm.send("text", 1, MPI.CHAR, 0, 0));
        fails(MPI.ERR_BUFFER, "read-only", () -> comm.recv(zeros(1).asReadOnlyBuffer(), 1, INT, 0, 0));
        fails(MPI.ERR_BUFFER, "8000 bytes", () -> comm.bSend(new int[2000], 2000, INT, 0, 0));
        fails(MPI.ERR_TYPE, "null", () -> comm.send(two, 1, MPI.DATATYPE_NULL, 0, 0));
        comm.send(ints(1, 2), 2, INT, next, 9);
        fails(MPI.ERR_TRUNCATE, "8 bytes, but the receive has room for 4", () -> comm.recv(two, 1, INT, previous, 9));
        same(ints(1, 0), two);
    }
}
