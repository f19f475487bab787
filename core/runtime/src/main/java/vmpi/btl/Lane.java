package vmpi.btl;

import vmpi.memory.Region;

/**
 * A transport's fast path to one peer, which needs no {@link Fragment} object. It carries the same fragments in the
 * same order as {@link Btl#send} and {@link Btl#poll}, and the caller falls back to those if it declines. By default it
 * declines everything.
 */
public interface Lane {
    Lane CLOSED = new Lane() {};

    /** Sends a fragment with a whole payload, if that can be done at once. */
    default boolean send(long word0, long word1, long word2, long word3, long word4, Region payload) {
        return false;
    }

    /** Whether {@link #hasNext} sees what the peer sends. */
    default boolean isOpen() {
        return false;
    }

    /** Whether a fragment has arrived. The remaining methods concern that one. */
    default boolean hasNext() {
        return false;
    }

    /** One of its header words. */
    default long word(int index) {
        throw new IllegalStateException("no fragment has arrived");
    }

    /** Copies its payload, which fits, and moves on. */
    default void take(Region into) {
        throw new IllegalStateException("no fragment has arrived");
    }
}
