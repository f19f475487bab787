package mpi;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import vmpi.comm.World;
import vmpi.handle.Arguments;
import vmpi.mpj.ItemType;
import vmpi.mpj.SliceMessages;
import vmpi.request.Batch;
import vmpi.request.Outcome;

/** A send or a receive that is under way. It is null once a wait or a test has reported it. Arrays may hold nulls. */
public class Request {
    private SliceMessages.@Nullable Pending pending;
    private ItemType type = ItemType.NULL;

    Request() {}

    /** Waits until the request is complete. */
    public Status Wait() throws MPIException {
        return Calls.call(world -> {
            if (pending != null) {
                world.transfers().waitFor(pending.transfer());
            }
            return report(this, MPI.UNDEFINED);
        });
    }

    /** As {@link #Wait}, but returns null rather than wait. */
    public @Nullable Status Test() throws MPIException {
        return Calls.call(world ->
                pending == null || world.transfers().test(pending.transfer()) ? report(this, MPI.UNDEFINED) : null);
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
        return Calls.call(world -> {
            int index = batch(world, requests).waitAny();
            return index < 0 ? report(null, MPI.UNDEFINED) : report(requests[index], index);
        });
    }

    /** Completes one of the requests, or returns null. */
    public static @Nullable Status Testany(Request[] requests) throws MPIException {
        return Calls.call(world -> {
            int index = batch(world, requests).testAny();
            return index < 0 ? null : report(requests[index], index);
        });
    }

    /** Waits for all the requests. */
    public static Status[] Waitall(Request[] requests) throws MPIException {
        return Calls.call(world -> {
            batch(world, requests).waitAll();
            return report(requests, IntStream.range(0, requests.length));
        });
    }

    /** Completes all the requests, or none and returns null. */
    public static Status @Nullable [] Testall(Request[] requests) throws MPIException {
        return Calls.call(world ->
                batch(world, requests).testAll() ? report(requests, IntStream.range(0, requests.length)) : null);
    }

    /** Waits for one or more of the requests. Returns null if none is active. */
    public static Status @Nullable [] Waitsome(Request[] requests) throws MPIException {
        return Calls.call(world -> {
            int[] indices = batch(world, requests).waitSome();
            return indices == null ? null : report(requests, Arrays.stream(indices));
        });
    }

    /** Completes those of the requests that need no waiting, which may be none. */
    public static Status[] Testsome(Request[] requests) throws MPIException {
        return Calls.call(world -> {
            int[] indices = batch(world, requests).testSome();
            return report(requests, indices == null ? IntStream.empty() : Arrays.stream(indices));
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

    private static Status[] report(Request[] requests, IntStream indices) {
        return indices.mapToObj(index -> report(requests[index], index)).toArray(Status[]::new);
    }

    /** Hands a complete request's objects to the program, and makes it null. */
    private static Status report(@Nullable Request request, int index) {
        Status status = new Status(new Outcome(), ItemType.NULL);
        if (request != null && request.pending != null) {
            SliceMessages.Pending complete = request.pending;
            request.pending = null;
            complete.landing().accept(complete.transfer().outcome());
            status = new Status(complete.transfer().outcome(), request.type);
        }
        status.index = index;
        return status;
    }
}
