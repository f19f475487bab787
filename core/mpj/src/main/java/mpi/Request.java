package mpi;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import vmpi.comm.World;
import vmpi.handle.Arguments;
import vmpi.mpj.ItemType;
import vmpi.mpj.SliceMessages;
import vmpi.request.Batch;
import vmpi.request.Outcome;

/** A send or a receive that is under way. It is null once a wait or a test has reported it. Arrays may hold nulls. */
public class Request {
    private static final Outcome EMPTY = new Outcome();
    private static final int[] NO_INDICES = {};

    private SliceMessages.@Nullable Pending pending;
    private ItemType type = ItemType.NULL;

    Request() {}

    /** Waits until the request is complete. */
    public Status Wait() throws MPIException {
        return Calls.call(this, (world, request) -> {
            if (request.pending != null) {
                world.transfers().waitFor(request.pending.transfer());
            }
            return report(request, MPI.UNDEFINED);
        });
    }

    /** As {@link #Wait}, but returns null rather than wait. */
    public @Nullable Status Test() throws MPIException {
        return Calls.call(
                this,
                (world, request) -> request.pending == null || world.transfers().test(request.pending.transfer())
                        ? report(request, MPI.UNDEFINED)
                        : null);
    }

    /** Withdraws a receive, or a long or synchronous send, that has not matched. The request must still be completed. */
    public void Cancel() throws MPIException {
        Calls.run(world -> {
            if (isActive()) {
                requireNonNull(pending).transfer().cancel();
            }
        });
    }

    /** Whether there is nothing to wait for. */
    public boolean Is_null() throws MPIException {
        return !isActive();
    }

    /** Waits for one of the requests. If none is active, the status's index is {@link MPI#UNDEFINED}. */
    public static Status Waitany(Request[] requests) throws MPIException {
        return Calls.call(requests, (world, all) -> {
            int index = batch(world, all).waitAny();
            return index < 0 ? report(null, MPI.UNDEFINED) : report(all[index], index);
        });
    }

    /** Completes one of the requests, or returns null. */
    public static @Nullable Status Testany(Request[] requests) throws MPIException {
        return Calls.call(requests, (world, all) -> {
            int index = batch(world, all).testAny();
            return index < 0 ? null : report(all[index], index);
        });
    }

    /** Waits for all the requests. */
    public static Status[] Waitall(Request[] requests) throws MPIException {
        return Calls.call(requests, (world, all) -> {
            batch(world, all).waitAll();
            return reportAll(all);
        });
    }

    /** Completes all the requests, or none and returns null. */
    public static Status @Nullable [] Testall(Request[] requests) throws MPIException {
        return Calls.call(requests, (world, all) -> batch(world, all).testAll() ? reportAll(all) : null);
    }

    /** Waits for one or more of the requests. Returns null if none is active. */
    public static Status @Nullable [] Waitsome(Request[] requests) throws MPIException {
        return Calls.call(requests, (world, all) -> {
            int[] indices = batch(world, all).waitSome();
            return indices == null ? null : reportSome(all, indices);
        });
    }

    /** Completes those of the requests that need no waiting, which may be none. */
    public static Status[] Testsome(Request[] requests) throws MPIException {
        return Calls.call(requests, (world, all) -> {
            int[] indices = batch(world, all).testSome();
            return reportSome(all, indices == null ? NO_INDICES : indices);
        });
    }

    /** Does nothing. It is public because programs call it. */
    @Override
    @SuppressWarnings({"deprecation", "removal", "Finalize"})
    public void finalize() throws MPIException {}

    final Request begin(SliceMessages.Pending started, ItemType received) {
        pending = started;
        type = received;
        return this;
    }

    final boolean isActive() {
        return pending != null && pending.transfer().isActive();
    }

    private static Batch batch(World world, @Nullable Request[] requests) {
        return world.transfers()
                .batch(
                        Arguments.present(requests, "the requests"),
                        request -> request.pending == null ? null : request.pending.transfer());
    }

    private static Status[] reportAll(Request[] requests) {
        Status[] statuses = new Status[requests.length];
        for (int i = 0; i < statuses.length; i++) {
            statuses[i] = report(requests[i], i);
        }
        return statuses;
    }

    private static Status[] reportSome(Request[] requests, int[] indices) {
        Status[] statuses = new Status[indices.length];
        for (int i = 0; i < statuses.length; i++) {
            statuses[i] = report(requests[indices[i]], indices[i]);
        }
        return statuses;
    }

    /** Hands a complete request's objects to the program, and makes it null. */
    private static Status report(@Nullable Request request, int index) {
        Outcome outcome = EMPTY;
        ItemType items = ItemType.NULL;
        if (request != null && request.pending != null) {
            SliceMessages.Pending complete = request.pending;
            request.pending = null;
            items = request.type;
            outcome = complete.end();
        }
        Status status = new Status(outcome, items);
        status.index = index;
        return status;
    }
}
