package vmpi.vprotocol.replay;

import vmpi.memory.Region;
import vmpi.pml.Checkpointer;
import vmpi.pml.Header;
import vmpi.pml.HostObserver;
import vmpi.pml.HostState;

/**
 * Gets the messages for this rank that no transport brings: those of a replay, and those that a restart has lost. A
 * protocol provides it. The caller holds the gate.
 */
public interface ReceivedMessages {
    /** Whether a replay may ask for one more message from {@code peer}: an earlier process was given it by now. */
    boolean canReplayNext(int peer);

    /** Enters the next message from {@code peer} into matching. It must exist. */
    void deliverNext(int peer);

    /** As {@link HostObserver#onArrival}. */
    default boolean onArrival(Header message) {
        return true;
    }

    /** As {@link HostObserver#fetch}. */
    void fetch(Header message, Region into);

    /** As {@link #fetch}, but it passes the whole payload on, a piece at a time. */
    void copy(Header message, Checkpointer.Sink out);

    /** As {@link HostObserver#isAtHand}. */
    default boolean isAtHand(Header message) {
        return false;
    }

    /** As {@link HostObserver#wasWithdrawn}. */
    boolean wasWithdrawn(int peer, long number);

    /** Reconnects to the peers that were restarted or cut off. Returns whether there may have been any. */
    boolean applyRestarts();

    /** This rank was restarted, and has finished its replay. Anything that was on its way to it may be lost. */
    void onRecovered();

    /** Looks for lost messages and acknowledgements. Returns whether it found any. */
    boolean poll();

    /** The number of peers for which {@link #poll} is looking. */
    int watchedPeers();

    /** How many of its messages {@code peer} wants a checkpoint of this rank to cover, so that it can trim its log. */
    long releaseWanted(int peer);

    /** Stores a copy of what the set-up received. Every restart needs those messages, and their senders trim them. */
    void copySetUp(HostState afterSetUp);

    /** Takes messages from the copy that {@link #copySetUp} made, or with false from their senders again. */
    void useSetUpCopy(boolean use);

    /** As {@link vmpi.pml.HostObserver#onRider}. */
    default void onRider(int peer, long run, int offset, byte[] bytes, int length) {}
}
