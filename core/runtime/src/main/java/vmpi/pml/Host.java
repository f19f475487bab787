package vmpi.pml;

import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongPredicate;
import vmpi.memory.Region;

/**
 * The host PML, as in Open MPI: the one that really moves messages. This adds to {@link Pml} what a wrapping protocol
 * needs, since numbering, matching and acknowledging happen below the calls.
 */
public interface Host extends Pml {
    void observe(HostObserver observer);

    /** While held, nothing comes from the transports, and no match is acknowledged. */
    void holdArrivals(boolean hold);

    /** How many messages have been sent to {@code peer}. */
    long sent(int peer);

    /** How many messages from {@code peer} have entered matching. A copy of one of those is dropped. */
    long arrived(int peer);

    /** The locator of the last of those; 0 if there is none. */
    long lastLocator(int peer);

    /** Whether any message has come over the connection from {@code peer} since it was last reset. */
    boolean isFlowing(int peer);

    /** Whether {@code peer} has shown, since it was last reset, that it takes this rank's messages off the connection. */
    boolean isHeard(int peer);

    /**
     * Passes the next message of a channel into matching, though it came from a log and not from a transport. Its
     * payload is fetched when it matches.
     */
    void deliver(Header message);

    /** Makes a short standard send that never waits, since it goes even beyond the credit. The caller must bound that. */
    void sendBeyondCredit(Region data, int peer, int tag, long context);

    /** Sends a range of a protocol's own bytes ahead of a message. It is for {@link HostObserver#onSend}. */
    void sendRider(int peer, long key, Region bytes, int from, int to);

    /** Completes a send whose receiver's log shows that it needs nothing more. A complete send is left alone. */
    void acknowledge(int peer, long number);

    /**
     * The peer has read the messages below {@code number} from the log, and may never look at the transport's copies.
     * Their standard sends complete, and {@link #delProcs} does not wait for them. Returns whether that changed
     * anything.
     */
    boolean foundElsewhere(int peer, long number);

    /** Completes each send below number {@code limit} that waits for its match, but for the {@code exceptions}. */
    void acknowledgeBelow(int peer, long limit, LongPredicate exceptions);

    /** The lowest number among the sends to {@code peer} that wait for their match, or {@code Long.MAX_VALUE}. */
    long oldestUnmatched(int peer);

    /**
     * Switches to a new incarnation of {@code peer}. Credits start afresh, standard sends to it complete, and payloads
     * that were to come from it are fetched from its log.
     */
    void resetPeer(int peer, int incarnation);

    /**
     * Whether {@link #cancel} would ask the receiver for this send back. It does so in three steps, which a protocol takes
     * one by one: {@link #beginWithdrawal}, sending a {@link Withdrawal}, and {@link #endWithdrawal}.
     */
    boolean mayWithdraw(Operation send);

    /** Until {@link #endWithdrawal}, only a match completes the send. */
    void beginWithdrawal(Operation send);

    /** Whether the receiver has given the message up. Its {@link Withdrawal} has been sent. */
    boolean isWithdrawn(int peer, long number);

    /** Completes the send as cancelled if it is {@code withdrawn}, and otherwise lets it go on. */
    void endWithdrawal(int peer, long number, boolean withdrawn);

    /** As {@link #iprobe}, but looks only at what has already arrived. */
    boolean peek(int peer, int tag, long context, Envelope outcome);

    /** Moves messages along until no peer needs this process for one, or until the caller {@code givesUp}. */
    void settle(BooleanSupplier givesUp);

    /** Whether a receive has been started and is not complete. */
    boolean isReceiving();

    HostState snapshot();

    /** The requests that are not complete, with the receives in the order of their starts. */
    List<PmlRequest> underWay();

    /** The synchronous sends that are not complete. */
    List<HostState.Send> waitingSends();

    /** The peer that a blocking call waits for; {@link #ANY_SOURCE} if that is not known. */
    int awaitedPeer();

    /**
     * Replaces the counters and the unmatched messages, whose payloads are then fetched.
     *
     * @param underWay copies of what {@link #underWay} gave with the state. Standard sends complete, since they are logged
     */
    void restore(HostState state, List<PmlRequest> underWay);
}
