package vmpi.vprotocol.copy;

import java.util.List;
import org.agrona.MutableDirectBuffer;
import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.concurrent.AtomicBuffer;
import org.jspecify.annotations.Nullable;
import vmpi.name.Directory;
import vmpi.timer.Timer;
import vmpi.vprotocol.log.Riders;
import vmpi.vprotocol.log.Run;
import vmpi.vprotocol.log.Testimony;
import vmpi.vprotocol.log.Witnesses;
import vmpi.vprotocol.store.Archive;
import vmpi.vprotocol.store.ArchiveReader;
import vmpi.vprotocol.store.Blob;
import vmpi.vprotocol.store.Disk;

/**
 * The job's storage as a rank sees it: this host's disk, and for reading, other hosts' through their daemons. A peer
 * that is first found on another host is always read that way, wherever it moves.
 */
public final class JobDisk implements Disk, Witnesses {
    private final Disk local;
    private final Directory directory;
    private final LogQueries asker;
    private final Timer timer;
    private final long longestRestNs;
    private final Int2ObjectHashMap<RemoteLog> remotes = new Int2ObjectHashMap<>();

    /** What it shows of another host is never older than {@code longestRestNs}. */
    public JobDisk(Disk local, Directory directory, LogQueries asker, Timer timer, long longestRestNs) {
        this.local = local;
        this.directory = directory;
        this.asker = asker;
        this.timer = timer;
        this.longestRestNs = longestRestNs;
    }

    @Override
    public @Nullable AtomicBuffer peek(int rank, String name) {
        RemoteLog remote = remote(rank);
        return remote == null ? local.peek(rank, name) : remote.peek(name);
    }

    @Override
    public void refresh(int rank, boolean now) {
        RemoteLog remote = remote(rank);
        if (remote != null) {
            remote.refresh(now);
        }
    }

    @Override
    public Testimony testimonyOf(int rank) {
        RemoteLog remote = remote(rank);
        return remote == null ? Testimony.of(local, rank, directory.self()) : remote.testimony();
    }

    @Override
    public Run runOf(int rank) {
        RemoteLog remote = remote(rank);
        return remote == null ? Riders.read(local, rank, rank) : remote.run();
    }

    @Override
    public ArchiveReader source(int rank, String name) {
        RemoteLog remote = remote(rank);
        return remote == null
                ? local.source(rank, name)
                : new ArchiveReader() {
                    @Override
                    public int read(int oldest, int segments, long position, MutableDirectBuffer into, int maxLength) {
                        return remote.read(name, position, into, maxLength);
                    }

                    @Override
                    public boolean isRemote() {
                        return true;
                    }
                };
    }

    @Override
    public AtomicBuffer map(int rank, String name, int size) {
        return local.map(rank, name, size);
    }

    @Override
    public Archive archive(int rank, String name) {
        return local.archive(rank, name);
    }

    @Override
    public Blob.Writer create(int rank, String name) {
        return local.create(rank, name);
    }

    @Override
    public Blob.Reader open(int rank, String name) {
        return local.open(rank, name);
    }

    @Override
    public List<String> list(int rank) {
        return local.list(rank);
    }

    @Override
    public void delete(int rank, String name) {
        local.delete(rank, name);
    }

    @Override
    public void startForcingBlobs() {
        local.startForcingBlobs();
    }

    @Override
    public void forceBlob(int rank, String name) {
        local.forceBlob(rank, name);
    }

    @Override
    public void forceOnlyStart(int rank, String name, int bytes) {
        local.forceOnlyStart(rank, name, bytes);
    }

    @Override
    public void force(int rank) {
        local.force(rank);
    }

    @Override
    public void close() {

        local.close();
    }

    /** Only MPI calls look at other ranks, one at a time. */
    private @Nullable RemoteLog remote(int rank) {
        if (rank == directory.self()) {
            return null;
        }
        if (!directory.isLocal(rank) && !remotes.containsKey(rank)) {
            remotes.put(rank, new RemoteLog(rank, directory.self(), asker, timer, longestRestNs));
        }
        return remotes.get(rank);
    }
}
