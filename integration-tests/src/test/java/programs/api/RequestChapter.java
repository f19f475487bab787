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
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;

/** The wait and test calls, on a receive from each other rank. */
final class RequestChapter implements Checks.Step {
    /** Completes some of the requests, and returns their indices. */
    private interface Completion {
        int[] of(Request[] requests) throws MPIException;
    }

    private static final int[] ALL = {0, 1, 2};
    private static final int[] NONE = {};

    private final Comm comm = MPI.COMM_WORLD;
    private final int rank;

    RequestChapter(int rank) {
        this.rank = rank;
    }

    @Override
    public void run() throws MPIException {
        completes(requests -> {
            Request.waitAll(requests);
            return ALL;
        });
        completes(requests -> indices(Request.waitAllStatus(requests)));
        completes(requests -> Request.testAll(requests) ? ALL : NONE);
        completes(requests -> indices(Request.testAllStatus(requests)));
        completes(requests -> ints(Request.waitAny(requests)));
        completes(requests -> indices(Request.waitAnyStatus(requests)));
        completes(requests -> IntStream.of(Request.testAny(requests))
                .filter(index -> index != MPI.UNDEFINED)
                .toArray());
        completes(requests -> {
            Status status = Request.testAnyStatus(requests);
            return status == null ? NONE : indices(status);
        });
        completes(Request::waitSome);
        completes(requests -> indices(Request.waitSomeStatus(requests)));
        completes(Request::testSome);
        completes(requests -> indices(Request.testSomeStatus(requests)));
        singleRequests();
        nullRequests();
    }

    private void completes(Completion completion) throws MPIException {
        IntBuffer into = zeros(3);
        Request[] requests = new Request[3];
        for (int i = 0; i < 3; i++) {
            requests[i] = comm.iRecv(MPI.slice(into, i), 1, INT, sourceOf(i), 0);
            comm.send(ints(rank), 1, INT, sourceOf(i), 0);
        }
        int[] times = new int[3];
        while (Arrays.stream(times).sum() < 3) {
            for (int index : completion.of(requests)) {
                times[index]++;
                same(sourceOf(index), into.get(index));
                that(requests[index].isNull());
            }
        }
        same(ints(1, 1, 1), times);
    }

    private int[] indices(Status... statuses) {
        if (statuses == null) {
            return NONE;
        }
        Arrays.stream(statuses).forEach(status -> same(sourceOf(status.getIndex()), status.getSource()));
        return Arrays.stream(statuses).mapToInt(Status::getIndex).toArray();
    }

    private int sourceOf(int index) {
        return (rank + 1 + index) % 4;
    }

    private void singleRequests() throws MPIException {
        IntBuffer into = zeros(1);
        Prequest receive = comm.recvInit(into, 1, INT, rank, 1);
        Prequest send = comm.sendInit(buffer(42), 1, INT, rank, 1);
        receive.start();
        that(!receive.test() && receive.testStatus() == null && receive.getStatus() == null);
        fails(MPI.ERR_REQUEST, "active", receive::start);
        receive.cancel();
        that(receive.waitStatus().isCancelled());
        Prequest.startAll(new Prequest[] {receive, send});
        Request.waitAll(new Request[] {receive, send});
        holds(into, 42);
        that(!receive.isNull());
        receive.free();
        send.free();
        fails(MPI.ERR_REQUEST, "freed", send::start);
    }

    private static void nullRequests() throws MPIException {
        Request[] none = {MPI.REQUEST_NULL};
        same(MPI.UNDEFINED, Request.waitAny(none));
        same(MPI.UNDEFINED, Request.testAnyStatus(none).getIndex());
        same(null, Request.waitSome(none));
        same(MPI.ANY_SOURCE, MPI.REQUEST_NULL.waitStatus().getSource());
    }
}
