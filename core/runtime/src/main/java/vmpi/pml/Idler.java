package vmpi.pml;

/** How a thread passes the time while it has nothing to do. It may let other threads through the gate meanwhile. */
public interface Idler {
    /** A blocking call has found nothing to do, {@code rounds} times in a row before this. */
    void idle(int rounds);

    /**
     * A blocking call expects its message at any moment, and has waited {@code rounds} times for it. Waits once more, and
     * lets no other thread in; or returns false, if the call should turn to {@link #idle}.
     */
    boolean linger(int rounds);

    /** A call that does not block has found nothing. */
    void missed();

    /** Leaves the processor to others for a moment. */
    void pause();

    /** As {@link #idle}, for a thread that waits for a peer's log in the midst of matching, and so must let no other in. */
    default void awaitLog(int rounds) {
        pause();
    }

    /** Lets a stream's sender get ahead. A receiver that keeps up takes each cache line from it as it is being written. */
    default void holdOff() {}
}
