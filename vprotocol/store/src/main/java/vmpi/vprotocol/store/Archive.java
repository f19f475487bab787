package vmpi.vprotocol.store;

import org.agrona.DirectBuffer;

/**
 * The settled part of a journal: a stream of bytes, stored as blocks, which are grouped into segments. Segments are
 * numbered by the writer, in ascending order, and each starts at a position in the stream. A segment overrides all
 * earlier ones from its start on, which is how a new process discards what its predecessor left unfinished.
 *
 * <p>One thread at a time uses an instance, but not always the same one. The writer may be killed at any instruction.
 */
public interface Archive extends BlockSource {
    /** The longest block. */
    int MAX_BLOCK_BYTES = 256 << 10;

    /**
     * Ends the current segment and starts the next, replacing any leftover with the same number. It appears whole or
     * not at all. A process calls this before its first {@link #append}.
     *
     * @param capacity the most bytes that will be appended to it
     * @throws DiskFullException if there is no room
     */
    void startSegment(int number, long position, long capacity);

    /**
     * Adds the first {@code length} bytes of {@code block}, which belong at {@code position}, where the last block
     * ended. Once this returns they survive the process.
     *
     * @throws DiskFullException if there is no room
     */
    void append(long position, DirectBuffer block, int length);

    /**
     * Deletes the segments that lie wholly within positions {@code from} up to {@code to}, but never the newest. It runs
     * {@code beforeEach} before each.
     */
    void discard(long from, long to, Runnable beforeEach);

    /** Returns once all that any process has appended would survive a power cut. */
    void force();

    /** Brings all that has been appended into its final form. No process may be writing. */
    default void settle() {}
}
