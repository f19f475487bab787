package mpi;

import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import vmpi.comm.World;
import vmpi.error.ErrorClass;
import vmpi.error.MpiError;
import vmpi.request.Batch;
import vmpi.request.Outcome;
import vmpi.request.Transfer;

/**
 * A non-blocking call that is under way. Once a wait or a test has completed it, it is null, unless it is persistent. A
 * request that is null or inactive counts as complete with an empty status, and so does a null entry of an array.
 */
public class Request implements Freeable {
    private static final Outcome EMPTY = new Outcome();

    @Nullable
    Transfer transfer;

    Request(@Nullable Transfer transfer) {
        this.transfer = transfer;
    }

    /** Waits until the request is complete. */
    public void waitFor() throws MPIException {
        World world = Calls.world();
        world.rank().gate().enter();
        try {
            await(world).recycle();
        } catch (MpiError e) {
            throw new MPIException(e);
        } finally {
            Calls.exit(world);
        }
    }

    /** Waits until the request is complete, and returns its status. */
    public Status waitStatus() throws MPIException {
        return Calls.callHandled(this, (world, request) -> report(request.await(world), 0));
    }

    /** Completes the request if that takes no waiting, and returns whether it is complete. */
    public boolean test() throws MPIException {
        return Calls.callHandled(this, (world, request) -> {
            boolean complete = request.poll(world);
            if (complete) {
                request.recycle();
            }
            return complete;
        });
    }

    /** As {@link #test}, but returns the status, or null. */
    public @Nullable Status testStatus() throws MPIException {
        return Calls.callHandled(this, (world, request) -> request.poll(world) ? report(request, 0) : null);
    }

    /** As {@link #testStatus}, but the request stays active. */
    public @Nullable Status getStatus() throws MPIException {
        return Calls.callHandled(
                this,
                (world, request) ->
                        request.transfer == null || world.transfers().isComplete(request.transfer)
                                ? status(request, 0)
                                : null);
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
        Calls.callHandled(requests, (world, all) -> {
            batch(world, all).waitAll();
            return recycleAll(all);
        });
    }

    /** As {@link #waitAll}, and returns a status for each request. */
    public static Status[] waitAllStatus(Request[] requests) throws MPIException {
        return Calls.callHandled(requests, (world, all) -> {
            batch(world, all).waitAll();
            return reportAll(all);
        });
    }

    /** Completes all the requests if that takes no waiting, and otherwise none. Returns whether it did. */
    public static boolean testAll(Request[] requests) throws MPIException {
        return Calls.callHandled(requests, (world, all) -> {
            boolean complete = batch(world, all).testAll();
            if (complete) {
                recycleAll(all);
            }
            return complete;
        });
    }

    /** As {@link #testAll}, but returns a status for each request, or null. */
    public static Status @Nullable [] testAllStatus(Request[] requests) throws MPIException {
        return Calls.callHandled(requests, (world, all) -> batch(world, all).testAll() ? reportAll(all) : null);
    }

    /** Completes one request and returns its index, or {@link MPI#UNDEFINED} if none is active. */
    public static int waitAny(Request[] requests) throws MPIException {
        return completeOne(requests, Batch::waitAny);
    }

    /** As {@link #waitAny}, but returns a status that holds the index. */
    public static Status waitAnyStatus(Request[] requests) throws MPIException {
        return Calls.callHandled(
                requests, (world, all) -> reportAt(all, batch(world, all).waitAny()));
    }

    /** Completes one request and returns its index, or {@link MPI#UNDEFINED} if none is active and complete. */
    public static int testAny(Request[] requests) throws MPIException {
        int index = completeOne(requests, Batch::testAny);
        return index == Batch.PENDING ? MPI.UNDEFINED : index;
    }

    /** As {@link #waitAnyStatus}, but returns null rather than wait. */
    public static @Nullable Status testAnyStatus(Request[] requests) throws MPIException {
        return Calls.callHandled(requests, (world, all) -> {
            int index = batch(world, all).testAny();
            return index == Batch.PENDING ? null : reportAt(all, index);
        });
    }

    /** Completes one or more requests and returns their indices, or null if none is active. */
    public static int @Nullable [] waitSome(Request[] requests) throws MPIException {
        return Calls.callHandled(
                requests, (world, all) -> recycleSome(all, batch(world, all).waitSome()));
    }

    /** As {@link #waitSome}, but returns statuses that hold the indices. */
    public static Status @Nullable [] waitSomeStatus(Request[] requests) throws MPIException {
        return Calls.callHandled(
                requests, (world, all) -> reportSome(all, batch(world, all).waitSome()));
    }

    /** As {@link #waitSome}, but returns an empty array rather than wait. */
    public static int @Nullable [] testSome(Request[] requests) throws MPIException {
        return Calls.callHandled(
                requests, (world, all) -> recycleSome(all, batch(world, all).testSome()));
    }

    /** As {@link #testSome}, but returns statuses that hold the indices. */
    public static Status @Nullable [] testSomeStatus(Request[] requests) throws MPIException {
        return Calls.callHandled(
                requests, (world, all) -> reportSome(all, batch(world, all).testSome()));
    }

    final Transfer live() throws MPIException {
        return Calls.live(transfer, ErrorClass.REQUEST, "the request");
    }

    private Request await(World world) {
        if (transfer != null) {
            world.transfers().waitFor(transfer);
        }
        return this;
    }

    private boolean poll(World world) {
        return transfer == null || world.transfers().test(transfer);
    }

    /** Hands the transfer back for reuse, if the request is null. */
    private void recycle() {
        if (transfer != null && transfer.isNull()) {
            transfer.recycle();
            transfer = null;
        }
    }

    private static int completeOne(Request[] requests, ToIntFunction<Batch> choice) throws MPIException {
        World world = Calls.world();
        world.rank().gate().enter();
        try {
            int index = choice.applyAsInt(batch(world, requests));
            if (index >= 0) {
                recycle(requests[index]);
            }
            return index;
        } catch (MpiError e) {
            throw new MPIException(e);
        } finally {
            Calls.exit(world);
        }
    }

    private static Batch batch(World world, @Nullable Request @Nullable [] requests) {
        if (requests == null) {
            throw world.handler().handle(ErrorClass.REQUEST.error("the array of requests is null"));
        }
        return world.transfers().batch(requests, request -> request.transfer);
    }

    private static void recycle(@Nullable Request request) {
        if (request != null) {
            request.recycle();
        }
    }

    private static Request[] recycleAll(Request[] requests) {
        for (Request request : requests) {
            recycle(request);
        }
        return requests;
    }

    private static int @Nullable [] recycleSome(Request[] requests, int @Nullable [] indices) {
        for (int i = 0; indices != null && i < indices.length; i++) {
            recycle(requests[indices[i]]);
        }
        return indices;
    }

    private static Status status(@Nullable Request request, int index) {
        return new Status(request == null || request.transfer == null ? EMPTY : request.transfer.outcome(), index);
    }

    /** Takes the status of a complete request, and recycles it. */
    private static Status report(@Nullable Request request, int index) {
        Status status = status(request, index);
        recycle(request);
        return status;
    }

    private static Status reportAt(Request[] requests, int index) {
        return report(index == MPI.UNDEFINED ? null : requests[index], index);
    }

    private static Status[] reportAll(Request[] requests) {
        Status[] statuses = new Status[requests.length];
        for (int i = 0; i < statuses.length; i++) {
            statuses[i] = reportAt(requests, i);
        }
        return statuses;
    }

    private static Status @Nullable [] reportSome(Request[] requests, int @Nullable [] indices) {
        if (indices == null) {
            return null;
        }
        Status[] statuses = new Status[indices.length];
        for (int i = 0; i < statuses.length; i++) {
            statuses[i] = reportAt(requests, indices[i]);
        }
        return statuses;
    }
}
