package mpi;

import static java.util.Objects.requireNonNull;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;
import vmpi.comm.MatchedMessage;
import vmpi.error.ErrorClass;

/** Holds a message that a probe has taken out of matching, so that no other receive or thread can get it. */
public final class Message {
    private @Nullable MatchedMessage matched;

    /** A holder with no message. */
    public Message() {}

    /** Waits for a message that matches, and takes it. */
    public Status mProbe(int source, int tag, Comm comm) throws MPIException {
        return requireNonNull(probe(source, tag, comm, true));
    }

    /** As {@link #mProbe}, but returns null rather than wait. */
    public @Nullable Status imProbe(int source, int tag, Comm comm) throws MPIException {
        return probe(source, tag, comm, false);
    }

    /** Receives the message. */
    public Status mRecv(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return receive(buf, count, type).waitStatus();
    }

    /** Starts to receive the message. */
    public Request imRecv(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return receive(buf, count, type);
    }

    /** Whether there is no message to receive. */
    public boolean isNull() {
        return matched == null || matched.isReceived();
    }

    /** Whether the message is the empty one from {@link MPI#PROC_NULL}. */
    public boolean isNoProc() {
        return matched != null && !matched.isReceived() && matched.outcome().source() == MPI.PROC_NULL;
    }

    private @Nullable Status probe(int source, int tag, Comm comm, boolean wait) throws MPIException {
        return Comm.given(comm).call(c -> {
            MatchedMessage found = c.messages().matchedProbe(source, tag, wait);
            matched = found;
            return found == null ? null : new Status(found.outcome());
        });
    }

    private Request receive(@Nullable Object buf, int count, Datatype type) throws MPIException {
        MatchedMessage live = Calls.live(matched, ErrorClass.REQUEST, "the message");
        return Calls.call(live.handler(), world -> new Request(live.receive(buf, count, Datatype.map(type))));
    }
}
