package vmpi.vprotocol.store;

import org.agrona.MutableDirectBuffer;

/** What a reader needs of an {@link Archive}. */
public interface ArchiveReader {
    /**
     * Copies bytes from {@code position} on to the start of {@code into}, as far as the end of their document, the start of
     * an overriding segment or {@code maxLength}. Reading on in order is cheap, and so is skipping ahead or back.
     *
     * @param oldest no segment with a lower number counts
     * @param segments only segments with a number below this count
     * @return how many bytes were copied, at least 1
     * @throws DamagedLogException if they are missing or unreadable
     */
    int read(int oldest, int segments, long position, MutableDirectBuffer into, int maxLength);

    /** Lets go of its files. */
    default void close() {}

    /** Whether a read waits for another host. */
    default boolean isRemote() {
        return false;
    }
}
