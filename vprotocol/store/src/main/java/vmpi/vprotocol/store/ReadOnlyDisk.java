package vmpi.vprotocol.store;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.AtomicBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** A disk that is never written. One rank gets private copies of its mapped items, and any other write is refused. */
public final class ReadOnlyDisk implements Disk {
    private final Disk original;
    private final int owner;
    private final Map<String, AtomicBuffer> copies = new HashMap<>();

    public ReadOnlyDisk(Disk original, int owner) {
        this.original = original;
        this.owner = owner;
    }

    @Override
    public synchronized AtomicBuffer map(int rank, String name, int size) {
        AtomicBuffer copy = peek(rank, name);
        if (copy == null) {
            copy = allocate(name, size);
        }
        if (copy.capacity() != size) {
            throw new DamagedLogException(
                    "rank " + rank + "'s " + name + " has " + copy.capacity() + " bytes, and should have " + size);
        }
        return copy;
    }

    @Override
    public synchronized @Nullable AtomicBuffer peek(int rank, String name) {
        if (rank != owner) {
            return original.peek(rank, name);
        }
        AtomicBuffer stored = copies.containsKey(name) ? null : original.peek(rank, name);
        if (stored != null) {
            allocate(name, stored.capacity()).putBytes(0, stored, 0, stored.capacity());
        }
        return copies.get(name);
    }

    @Override
    public Archive archive(int rank, String name) {
        return new ReadOnlyArchive(original.source(rank, name));
    }

    @Override
    public Blob.Writer create(int rank, String name) {
        throw refusal();
    }

    @Override
    public Blob.Reader open(int rank, String name) {
        return original.open(rank, name);
    }

    @Override
    public List<String> list(int rank) {
        return original.list(rank);
    }

    @Override
    public void delete(int rank, String name) {
        throw refusal();
    }

    @Override
    public void forceBlob(int rank, String name) {
        throw refusal();
    }

    @Override
    public void force(int rank) {
        throw refusal();
    }

    @Override
    public void close() {
        original.close();
    }

    private AtomicBuffer allocate(String name, int size) {
        AtomicBuffer copy = new UnsafeBuffer(ByteBuffer.allocateDirect(size));
        copies.put(name, copy);
        return copy;
    }

    private static IllegalStateException refusal() {
        return new IllegalStateException("an offline replay must not write to the logs");
    }

    private record ReadOnlyArchive(ArchiveReader reader) implements Archive {
        @Override
        public int read(int oldest, int segments, long position, MutableDirectBuffer into, int maxLength) {
            return reader.read(oldest, segments, position, into, maxLength);
        }

        @Override
        public void startSegment(int number, long position, boolean isShort) {
            throw refusal();
        }

        @Override
        public void append(DocumentHeader header, DirectBuffer entries) {
            throw refusal();
        }

        @Override
        public void discard(int segments, long from, long to, Runnable beforeEach) {
            throw refusal();
        }

        @Override
        public void force(int segments, long from) {
            throw refusal();
        }
    }
}
