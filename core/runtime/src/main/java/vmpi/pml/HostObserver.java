package vmpi.pml;

import vmpi.memory.Region;

/**
 * What happens inside a {@link Host}, below the calls. Headers and regions are valid during the callback only. The
 * defaults are those of a host that nobody wraps.
 */
public interface HostObserver {
    HostObserver NONE = new HostObserver() {};

    /**
     * A message has been numbered, and nothing of it has left. The observer may set its locator, its digest and its content code.
     *
     * @return false to keep it off the transport, because the receiver has it or can get it elsewhere
     */
    default boolean onSend(Header message, Region payload) {
        return true;
    }

    /** A receive from any source is being started. Returns the one peer that it may match, or {@code ANY_SOURCE}. */
    default int onWildcard(Operation receive) {
        return Pml.ANY_SOURCE;
    }

    /** A transport has brought a message. Returns false to drop it, because the peer is about to be reset. */
    default boolean onArrival(Header message) {
        return true;
    }

    /** A part of what a peer has given to {@link Host#sendRider} has come. It is the start of {@code bytes}. */
    default void onRider(int peer, long key, int offset, byte[] bytes, int length) {}

    /** A receive has matched a message. Nothing has been acknowledged or completed yet. */
    default void onMatch(Operation receive, Header message) {}

    /** Message {@code number} has arrived ahead of its turn. The observer must deliver all that come before it. */
    default void onGap(int peer, long number) {
        throw new IllegalStateException("messages from peer " + peer + " before number " + number + " were lost");
    }

    /** Fills {@code into} with the start of a message whose payload the transport does not bring. */
    default void fetch(Header message, Region into) {
        throw new IllegalStateException("message " + message.number + " from peer " + message.peer + " was lost");
    }

    /** Whether {@link #fetch} would get this offered message faster than its sender could stream it. */
    default boolean isAtHand(Header message) {
        return false;
    }

    /** The peer has asked for message {@code number} back, with this result. The {@link Withdrawal} matches next. */
    default void onWithdrawal(int peer, long number, boolean withdrawn) {}

    /** What the peer's {@link #onWithdrawal} was told about this rank's message, if the transport has not brought that. */
    default boolean wasWithdrawn(int peer, long number) {
        throw new IllegalStateException("peer " + peer + "'s answer about message " + number + " was lost");
    }

    /** The transports have nothing. The observer may reset peers, deliver and acknowledge; it says whether it did. */
    default boolean onIdle() {
        return false;
    }
}
