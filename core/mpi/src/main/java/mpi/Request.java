package mpi;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import vmpi.comm.World;
import vmpi.error.ErrorClass;
import vmpi.error.MpiError;
import vmpi.request.Outcome;
import vmpi.request.Transfer;
import vmpi.request.Transfers;

/**
 * A non-blocking call that is under way. Once a wait or a test has completed it, it is null, unless it is persistent. A
 * request that is null or inactive counts as complete with an empty status, and so does a null entry of an array.
 */
public class Request implements Freeable {
    @Nullable
    Transfer transfer;

    Request(@Nullable Transfer transfer) {
        this.transfer = transfer;
    }

    /** Waits until the request is complete. */
    public void waitFor() throws MPIException {
        await(false);
    }

    /** Waits until the request is complete, and returns its status. */
    public Status waitStatus() throws MPIException {
        await(true);
        return status(this, 0);
    }

    /** Completes the request if that takes no waiting, and returns whether it is complete. */
    public boolean test() throws MPIException {
        return Calls.callHandled(world -> transfer == null || world.transfers().test(transfer));
    }

    /** As {@link #test}, but returns the status, or null. */
    public @Nullable Status testStatus() throws MPIException {
        return test() ? status(this, 0) : null;
    }

    /** As {@link #testStatus}, but the request stays active. */
    public @Nullable Status getStatus() throws MPIException {
        return Calls.callHandled(world -> transfer == null || world.transfers().isComplete(transfer))
                ? status(this, 0)
                : null;
    }

    /** Withdraws a receive, or a long or synchronous send, that has not matched. The request must still be completed. */
    public void cancel() throws MPIException {
        Transfer live = live();
        // Another thread may complete the request meanwhile, and its transfer then serves another.
        Calls.run(live.handler(), world -> {
            if (transfer != null) {
                live.cancel();
            }
        });
    }

    /** Gives the request up. What it was doing goes on. */
    @Override
    public void free() throws MPIException {
        Calls.run(world -> {
            if (transfer != null) {
                transfer.free();
            }
        });
    }

    /** Whether the request has been freed, or completed and is not persistent. */
    public boolean isNull() {
        return transfer == null || transfer.isNull();
    }

    /** Waits until all the requests are complete. */
    public static void waitAll(Request[] requests) throws MPIException {
        Calls.runHandled(world -> {
            world.transfers().waitAll(transfers(world, requests));
            for (Request request : requests) {
                if (request != null) {
                    request.recycle();
                }
            }
        });
    }

    /** As {@link #waitAll}, and returns a status for each request. */
    public static Status[] waitAllStatus(Request[] requests) throws MPIException {
        Calls.runHandled(world -> world.transfers().waitAll(transfers(world, requests)));
        return statuses(requests);
    }

    /** Completes all the requests if that takes no waiting, and otherwise none. Returns whether it did. */
    public static boolean testAll(Request[] requests) throws MPIException {
        return Calls.callHandled(world -> world.transfers().testAll(transfers(world, requests)));
    }

    /** As {@link #testAll}, but returns a status for each request, or null. */
    public static Status @Nullable [] testAllStatus(Request[] requests) throws MPIException {
        return testAll(requests) ? statuses(requests) : null;
    }

    /** Completes one request and returns its index, or {@link MPI#UNDEFINED} if none is active. */
    public static int waitAny(Request[] requests) throws MPIException {
        return Calls.callHandled(world -> world.transfers().waitAny(transfers(world, requests)));
    }

    /** As {@link #waitAny}, but returns a status that holds the index. */
    public static Status waitAnyStatus(Request[] requests) throws MPIException {
        return statusAt(requests, waitAny(requests));
    }

    /** Completes one request and returns its index, or {@link MPI#UNDEFINED} if none is active and complete. */
    public static int testAny(Request[] requests) throws MPIException {
        int index = poll(requests);
        return index == Transfers.PENDING ? MPI.UNDEFINED : index;
    }

    /** As {@link #waitAnyStatus}, but returns null rather than wait. */
    public static @Nullable Status testAnyStatus(Request[] requests) throws MPIException {
        int index = poll(requests);
        return index == Transfers.PENDING ? null : statusAt(requests, index);
    }

    /** Completes one or more requests and returns their indices, or null if none is active. */
    public static int @Nullable [] waitSome(Request[] requests) throws MPIException {
        return Calls.callHandled(world -> world.transfers().waitSome(transfers(world, requests)));
    }

    /** As {@link #waitSome}, but returns statuses that hold the indices. */
    public static Status @Nullable [] waitSomeStatus(Request[] requests) throws MPIException {
        return statusesAt(requests, waitSome(requests));
    }

    /** As {@link #waitSome}, but returns an empty array rather than wait. */
    public static int @Nullable [] testSome(Request[] requests) throws MPIException {
        return Calls.callHandled(world -> world.transfers().testSome(transfers(world, requests)));
    }

    /** As {@link #testSome}, but returns statuses that hold the indices. */
    public static Status @Nullable [] testSomeStatus(Request[] requests) throws MPIException {
        return statusesAt(requests, testSome(requests));
    }

    final Transfer live() throws MPIException {
        return Calls.live(transfer, ErrorClass.REQUEST, "the request");
    }

    private void await(boolean keepOutcome) throws MPIException {
        World world = Calls.world();
        world.rank().gate().enter();
        try {
            if (transfer != null) {
                world.transfers().waitFor(transfer);
            }
            if (!keepOutcome) {
                recycle();
            }
        } catch (MpiError e) {
            throw new MPIException(e);
        } finally {
            Calls.exit(world);
        }
    }

    private void recycle() {
        if (transfer != null && transfer.isNull()) {
            transfer.recycle();
            transfer = null;
        }
    }

    private static int poll(Request[] requests) throws MPIException {
        return Calls.callHandled(world -> world.transfers().testAny(transfers(world, requests)));
    }

    private static @Nullable Transfer[] transfers(World world, @Nullable Request @Nullable [] requests) {
        if (requests == null) {
            throw world.handler().handle(ErrorClass.REQUEST.error("the array of requests is null"));
        }
        @Nullable Transfer[] transfers = new Transfer[requests.length];
        for (int i = 0; i < requests.length; i++) {
            Request request = requests[i];
            transfers[i] = request == null ? null : request.transfer;
        }
        return transfers;
    }

    private static Status status(@Nullable Request request, int index) {
        return new Status(
                request == null || request.transfer == null ? new Outcome() : request.transfer.outcome(), index);
    }

    private static Status statusAt(Request[] requests, int index) {
        return status(index == MPI.UNDEFINED ? null : requests[index], index);
    }

    private static Status[] statuses(Request[] requests) {
        Status[] statuses = new Status[requests.length];
        for (int i = 0; i < statuses.length; i++) {
            statuses[i] = statusAt(requests, i);
        }
        return statuses;
    }

    private static Status @Nullable [] statusesAt(Request[] requests, int @Nullable [] indices) {
        return indices == null
                ? null
                : Arrays.stream(indices).mapToObj(i -> statusAt(requests, i)).toArray(Status[]::new);
    }
}
