package vmpi.vprotocol.store;

import org.agrona.DirectBuffer;

/**
 * The older part of a journal: documents of entries, which are grouped into segments. Segments are numbered by the writer,
 * in ascending order, and each starts at a position in the journal. A segment overrides all earlier ones from its start
 * on, which is how a new process discards what its predecessor left unfinished.
 *
 * <p>One thread at a time uses an instance, but not always the same one. The writer may be killed at any instruction.
 */
public interface Archive extends ArchiveReader {
    /** The most bytes of entries in one document. */
    int MAX_DOCUMENT_BYTES = 256 << 10;

    /**
     * Ends the current segment and starts the next, replacing any leftover with the same number. It appears whole or
     * not at all. A process calls this before its first {@link #append}.
     *
     * @param isShort whether it will soon be forced and ended, and so must not take over the room of a discarded one
     * @throws DiskFullException if there is no room
     */
    void startSegment(int number, long position, boolean isShort);

    /**
     * Adds a document, whose position is not before the end of the last. Once this returns it survives the process.
     *
     * @throws DiskFullException if there is no room
     */
    void append(DocumentHeader header, DirectBuffer entries);

    /**
     * Deletes the segments that lie wholly within positions {@code from} up to {@code to}, but never the newest. It runs
     * {@code beforeEach} before each. Here and in {@link #force}, only those with a number below {@code segments} count.
     */
    void discard(int segments, long from, long to, Runnable beforeEach);

    /** Returns once all that any process has appended from this position on would survive a power cut. */
    void force(int segments, long from);

    /** Moves into Chronicle whatever a process has left in a staged file. No process may be writing. */
    default void settle() {}
}
