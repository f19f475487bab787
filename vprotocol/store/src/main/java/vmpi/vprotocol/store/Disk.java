package vmpi.vprotocol.store;

import java.util.List;
import org.agrona.concurrent.AtomicBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The storage of one job, which outlives its processes. Each item belongs to a rank, and only that rank's current process
 * writes it, while any process may read it.
 */
public interface Disk extends AutoCloseable {
    /** Takes the place of a rank for the items that {@code mpirun} itself writes. */
    int MPIRUN = -1;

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

    /** Names an archive, for reading. */
    default ArchiveReader source(int rank, String name) {
        return archive(rank, name);
    }

    /** What is read of a rank on another host lags. This catches up: at once if {@code now}, else if it has been a while. */
    default void refresh(int rank, boolean now) {}

    /** Starts a blob. */
    Blob.Writer create(int rank, String name);

    /** Opens a blob; a missing one is a {@link DamagedLogException}. */
    Blob.Reader open(int rank, String name);

    /**
     * Returns once a blob would survive a power cut, whichever process has committed it. One that has gone is passed over.
     *
     * @throws DiskFullException if it cannot be written
     */
    void forceBlob(int rank, String name);

    /** Sets the disk to work on the blobs that are not forced. Any other force would wait behind them, so it comes after those. */
    default void startForcingBlobs() {}

    /** The names of a rank's items, in no order. */
    List<String> list(int rank);

    /** Removes an item that nobody has mapped, if it exists. */
    void delete(int rank, String name);

    /** Removes what a rank's processes have left half written, or have kept to write over. None of them may be running. */
    default void deleteUnfinished(int rank) {}

    /** Returns once the items that this process has mapped for {@code rank} would survive a power cut. */
    void force(int rank);

    /** From now on {@link #force} need cover only the first bytes of this mapped item. */
    default void forceOnlyStart(int rank, String name, int bytes) {}

    /** Releases every mapping and archive. */
    @Override
    void close();
}
