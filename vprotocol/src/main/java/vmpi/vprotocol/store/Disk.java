package vmpi.vprotocol.store;

import org.agrona.concurrent.AtomicBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The storage of one job, which outlives its processes. Each item belongs to a rank, whose current process alone
 * writes it, while any process may read it.
 */
public interface Disk extends AutoCloseable {
    /**
     * Maps {@code rank}'s item {@code name} for writing. A new one appears whole, filled with zeros and with its space
     * allocated. What is stored in it survives the process at once.
     *
     * @throws DiskFullException if there is no room for it
     * @throws DamagedLogException if it exists with another size
     */
    AtomicBuffer map(int rank, String name, int size);

    /** Maps an item, whatever its size, for reading; null if it does not exist. */
    @Nullable
    AtomicBuffer peek(int rank, String name);

    /** Names an archive, which need not exist yet. This costs nothing until the archive is used. */
    Archive archive(int rank, String name);

    /** Releases every mapping and archive. */
    @Override
    void close();
}
