package vmpi.control;

/**
 * How a rank saves together with the others, so that their checkpoints agree. A <em>round</em> gathers every rank at a
 * point where it can save; since none then runs, none has seen a message that its sender has yet to send. The defaults are
 * those of a rank that saves alone. The caller holds the gate.
 */
public interface SaveRounds {
    SaveRounds ALONE = new SaveRounds() {};

    /** What {@link #gather} returns if another rank needs this one to go on to its next such point. */
    long GO_ON = -1;

    /** From now on the rank takes part. {@code onCalled} runs, on any thread, when it is asked to save. */
    default void join(Runnable onCalled) {}

    /** Whether a round has been called since the rank last saved or declined. */
    default boolean isCalled() {
        return false;
    }

    /**
     * Calls a round unless one is open, and waits for the others, or until that is no use.
     *
     * @param hasReceivedAllSeen whether the rank has received each peer's messages up to the last that it has seen
     * @return {@link #GO_ON}; or else the rank is to save, and this is its newest checkpoint that is known to agree, or 0
     */
    default long gather(boolean hasReceivedAllSeen) {
        return 0;
    }

    /**
     * After {@link #gather}: whether all ranks save now, and each has received all that it has seen. A restart
     * from these checkpoints then needs none of those messages, so they need be neither forced to disk nor copied.
     */
    default boolean coversAllSeen() {
        return false;
    }

    /** After {@link #gather}: whether those messages must be forced all the same, since a power cut might go unnoticed. */
    default boolean forcesAll() {
        return true;
    }

    /** Has the other ranks save, so that this one can trim its log though it cannot save itself. */
    default void callOthers() {}

    /** The rank's newest checkpoint has not reached the disk. It comes before any {@link #gather}. */
    default void takeBack(long checkpoint) {}

    /** Ends the rank's part in a round, with the number of its checkpoint; with 0 if it cannot save. It waits for those that save with it. */
    default void finish(long checkpoint) {}

    /** The rank is inside a call, and has found nothing to do. It waits for this peer, or for any if that is negative. */
    default void onIdle(int awaitedPeer) {}
}
