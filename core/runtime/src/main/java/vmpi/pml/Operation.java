package vmpi.pml;

/** A request as the layer that wraps the host sees it. Every request that a {@link Host} returns is one. */
public interface Operation extends PmlRequest {
    boolean isSend();

    boolean isComplete();

    /** The peer that it names, or {@link Pml#ANY_SOURCE}. */
    int peer();

    /** A send's number on its channel; a receive's place, from 0, among all that this rank has started. */
    long number();

    /** Whether {@link #markReported} has been called since it was started. */
    boolean isReported();

    void markReported();
}
