package vmpi.pml;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;

/**
 * Point-to-point messaging between peers. Everything else in MPI is built from these calls, so a protocol that wraps
 * them sees all that a rank does.
 *
 * <p><b>Arguments</b> are trusted: the caller has checked them, translated ranks into peers and dealt with {@code
 * PROC_NULL}. A <em>context</em> is any number from 0 that the members of a communicator agree on, and that none of them has
 * used before; an odd one carries the runtime's own traffic, an even one the program's. A region's view is copied
 * before a call waits, and an envelope is filled after, so one scratch object serves every thread.
 *
 * <p><b>Requests</b> are only observed by the wait and test calls: a complete one stays complete, and is reported
 * again, until it is {@linkplain #free freed} or {@linkplain #start started} anew. Of an array, the first {@code count}
 * entries are looked at; nulls are skipped, and at least one entry is not null.
 *
 * <p><b>Threads</b> take turns: the caller holds the rank's {@link Gate}, which a blocking call lets go while it idles.
 */
public interface Pml {
    int ANY_SOURCE = -1;
    int ANY_TAG = -1;

    /** What {@link #testAny} returns when nothing is complete. */
    int NONE = -1;

    /** Makes peers reachable. Connections are made on first use. */
    void addProcs(int[] peers);

    /** Waits until what is queued for these peers has left. */
    void delProcs(int[] peers);

    /** Starts the layer, after the first {@link #addProcs}, or stops it for good. */
    void enable(boolean enabled);

    /** Moves messages along without waiting. */
    void progress();

    void addComm(long context);

    /** Forgets a context, once its pending receives have completed. */
    void delComm(long context);

    void send(Region data, int peer, int tag, long context, SendMode mode);

    PmlRequest isend(Region data, int peer, int tag, long context, SendMode mode);

    /**
     * Makes a standard send if that needs neither a wait nor a request, and returns whether it has. The host's answer
     * depends on timing, so a layer that wraps it declines or answers by a rule of its own. Either way the caller must be about to
     * make a call, and {@code data} must be a view that other threads leave alone while it waits for its turn.
     */
    default boolean sendAtOnce(Region data, int peer, int tag, long context) {
        return false;
    }

    /** Receives a message if it has arrived and needs no request, and returns whether it has. A layer that wraps the host declines. */
    default boolean recvAtOnce(Region into, int peer, int tag, long context, Envelope outcome) {
        return false;
    }

    /** Returns a persistent send, not yet started. */
    PmlRequest isendInit(Region data, int peer, int tag, long context, SendMode mode);

    void recv(Region into, int peer, int tag, long context, Envelope outcome);

    PmlRequest irecv(Region into, int peer, int tag, long context);

    /** Returns a persistent receive, not yet started. */
    PmlRequest irecvInit(Region into, int peer, int tag, long context);

    /** Starts a persistent request that is new, or was reported complete. */
    void start(PmlRequest request);

    void probe(int peer, int tag, long context, Envelope outcome);

    boolean iprobe(int peer, int tag, long context, Envelope outcome);

    PmlMessage mprobe(int peer, int tag, long context, Envelope outcome);

    @Nullable
    PmlMessage improbe(int peer, int tag, long context, Envelope outcome);

    PmlRequest imrecv(Region into, PmlMessage message);

    /**
     * Withdraws a request that has not matched, which then completes as cancelled. For a send that is synchronous or not
     * eager, this waits until the receiver, inside any of its calls, has said whether it had matched. Any other send goes on.
     */
    void cancel(PmlRequest request);

    /** Gives a request back. One that is incomplete goes on in the background. */
    void free(PmlRequest request);

    void waitFor(PmlRequest request);

    boolean test(PmlRequest request);

    void waitAll(@Nullable PmlRequest[] requests, int count);

    boolean testAll(@Nullable PmlRequest[] requests, int count);

    /** Returns the index of a complete request. */
    int waitAny(@Nullable PmlRequest[] requests, int count);

    /** Returns the index of a complete request, or {@link #NONE}. */
    int testAny(@Nullable PmlRequest[] requests, int count);

    /** Stores the indices of one or more complete requests, in ascending order, and returns how many there are. */
    int waitSome(@Nullable PmlRequest[] requests, int count, int[] indices);

    /** As {@link #waitSome}, but returns 0 rather than wait. */
    int testSome(@Nullable PmlRequest[] requests, int count, int[] indices);

    /**
     * Does something outside MPI that a restarted rank must not do again, or that may answer differently, and returns
     * its result. A protocol that replays this call returns the first result and does not run {@code action}. If the
     * rank dies during the action it runs again, so it must be safe to repeat. It makes no call on this interface, and
     * reports a failure in its result.
     */
    byte[] once(Supplier<byte[]> action);

    /** Describes the queues of a context, and the state of each layer. It changes nothing. */
    void dump(long context, StringBuilder out);
}
