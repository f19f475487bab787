package mpi;

import org.jspecify.annotations.Nullable;
import vmpi.comm.World;
import vmpi.error.ErrorClass;
import vmpi.error.MpiError;
import vmpi.handle.Arguments;
import vmpi.request.Outcome;

/** Describes a message that was received or probed, or the end of another request. */
public final class Status {
    private final int source;
    private final int tag;
    private final int index;
    private long bytes;
    private boolean cancelled;

    Status(Outcome outcome) {
        this(outcome, 0);
    }

    Status(Outcome outcome, int index) {
        this.source = outcome.source();
        this.tag = outcome.tag();
        this.bytes = outcome.bytes();
        this.cancelled = outcome.isCancelled();
        this.index = index;
    }

    static @Nullable Status of(@Nullable Outcome outcome) {
        return outcome == null ? null : new Status(outcome);
    }

    /** The sender's rank. */
    public int getSource() {
        return source;
    }

    /** The message's tag. */
    public int getTag() {
        return tag;
    }

    /** Always {@link MPI#SUCCESS}: a call that fails throws, and returns no status. */
    public int getError() {
        return MPI.SUCCESS;
    }

    /** After a call that takes an array of requests, the request's place in it. */
    public int getIndex() {
        return index;
    }

    /** The number of items of the type, or {@link MPI#UNDEFINED} if that is no whole number. */
    public int getCount(Datatype datatype) throws MPIException {
        World world = Calls.world();
        try {
            return Outcome.count(bytes, Datatype.map(datatype));
        } catch (MpiError e) {
            throw Calls.failure(world.handler(), e);
        }
    }

    /** The number of basic elements, or {@link MPI#UNDEFINED} if that is no whole {@code int}. */
    public int getElements(Datatype datatype) throws MPIException {
        long elements = getElementsX(datatype).getCount();
        return elements > Integer.MAX_VALUE ? MPI.UNDEFINED : (int) elements;
    }

    /** The number of basic elements, or {@link MPI#UNDEFINED} if that is no whole number. */
    public Count getElementsX(Datatype datatype) throws MPIException {
        long elements = Calls.call(world -> Datatype.map(datatype).elementsIn(bytes));
        return new Count(elements < 0 ? MPI.UNDEFINED : elements);
    }

    /** Makes this status describe so many basic elements. */
    public void setElements(Datatype datatype, int count) throws MPIException {
        setElementsX(datatype, new Count(count));
    }

    /** Makes this status describe so many basic elements. */
    public void setElementsX(Datatype datatype, Count count) throws MPIException {
        bytes = Calls.call(world -> {
            long elements = Arguments.present(count, "the count").getCount();
            return Datatype.map(datatype)
                    .bytesOfElements(Arguments.notNegative(elements, ErrorClass.COUNT, "the count"));
        });
    }

    /** Whether the request was withdrawn before it matched. */
    public boolean isCancelled() throws MPIException {
        Calls.world();
        return cancelled;
    }

    /** Sets what {@link #isCancelled} says. */
    public void setCancelled(boolean flag) throws MPIException {
        Calls.world();
        cancelled = flag;
    }
}
