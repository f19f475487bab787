package vmpi.pml;

/** How a thread passes the time while it has nothing to do. It may let other threads through the gate meanwhile. */
public interface Idler {
    /** A blocking call has found nothing to do, {@code rounds} times in a row before this. */
    void idle(int rounds);

    /** A call that does not block has found nothing. */
    void missed();

    /** Leaves the processor to others for a moment. */
    void pause();
}
