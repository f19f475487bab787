package vmpi.btl.shm;

import java.nio.file.Path;
import org.agrona.UnsafeApi;
import org.agrona.collections.IntArrayList;
import org.agrona.collections.IntArrayQueue;
import vmpi.btl.Fragment;

/** The sending end of a ring. A frame that a kill leaves half written has no flag, and so does not exist. */
final class RingWriter {
    /** Pipelined pieces wait once this many chunks are unread, which keeps them in the cache. */
    private static final int WINDOW_CHUNKS = 8;

    /** A ring outgrows its window only while this much shared memory is left for other rings to start. */
    private static final long RESERVE_BYTES = 32 << 20;

    private static final int NO_CHUNK = -1;

    private final SharedFile file;
    private final long base;
    private final int chunkBytes;
    private final int fileBytes;
    private final IntArrayQueue unread = new IntArrayQueue();
    private final IntArrayList spare = new IntArrayList();
    private long chunksReclaimed;
    private int unallocated;
    private int chunk = RingLayout.FIRST_CHUNK;
    private int offset = RingLayout.FIRST_CHUNK;
    private int stamp = RingLayout.FIRST_STAMP;

    RingWriter(Path path, int chunkBytes, long backlogBytes) {
        long chunks = Math.min(2 * backlogBytes, 1 << 30) / chunkBytes + WINDOW_CHUNKS;
        this.chunkBytes = chunkBytes;
        this.fileBytes = Math.toIntExact(RingLayout.FIRST_CHUNK + chunks * chunkBytes);
        this.file = new SharedFile(path, fileBytes);
        this.base = file.address();
        // With a second chunk from the start, the ring works however short of memory the system becomes.
        this.unallocated = RingLayout.FIRST_CHUNK + 2 * chunkBytes;
        if (!file.allocate(0, unallocated)) {
            throw file.exhausted();
        }
        spare.addInt(RingLayout.FIRST_CHUNK + chunkBytes);
    }

    boolean write(Fragment fragment) {
        int length = fragment.length();
        int frameBytes = RingLayout.frameBytes(length);
        if (offset + frameBytes + RingLayout.LINE > chunk + chunkBytes && !link(fragment.isPipelined())) {
            return false;
        }
        long frame = base + offset;
        prepare(offset + frameBytes);
        fragment.read(null, frame + RingLayout.payloadOffset(length));
        UnsafeApi.putLong(frame + RingLayout.HEADER, fragment.word0);
        UnsafeApi.putLong(frame + RingLayout.HEADER + 8, fragment.word1);
        UnsafeApi.putLong(frame + RingLayout.HEADER + 16, fragment.word2);
        UnsafeApi.putLong(frame + RingLayout.HEADER + 24, fragment.word3);
        UnsafeApi.putLong(frame + RingLayout.HEADER + 32, fragment.word4);
        publish(length, offset + frameBytes);
        return true;
    }

    void close() {
        file.close();
    }

    private boolean link(boolean pipelined) {
        reclaim();
        int next = pipelined && unread.size() >= WINDOW_CHUNKS ? NO_CHUNK : takeChunk();
        if (next == NO_CHUNK) {
            return false;
        }
        unread.addInt(chunk);
        chunk = next;
        prepare(next);
        publish(~next, next);
        return true;
    }

    /** The reader looks at {@code next} after this frame, and must not take old payload there for a flag. */
    private void prepare(int next) {
        if (RingLayout.stamp(UnsafeApi.getLong(base + next)) == stamp + 1) {
            UnsafeApi.putLong(base + next, RingLayout.flag(stamp, 0));
        }
    }

    private void publish(int lowHalf, int next) {
        UnsafeApi.putLongRelease(null, base + offset, RingLayout.flag(stamp++, lowHalf));
        offset = next;
    }

    private void reclaim() {
        long left = UnsafeApi.getLongAcquire(null, base + RingLayout.CHUNKS_LEFT);
        for (; chunksReclaimed < left; chunksReclaimed++) {
            spare.addInt(unread.pollInt());
        }
    }

    private int takeChunk() {
        if (!spare.isEmpty()) {
            return spare.removeAt(spare.size() - 1);
        }
        boolean mayGrow = unallocated + chunkBytes <= fileBytes
                && (unread.size() < WINDOW_CHUNKS || file.spareBytes() > RESERVE_BYTES);
        if (!mayGrow || !file.allocate(unallocated, chunkBytes)) {
            return NO_CHUNK;
        }
        unallocated += chunkBytes;
        return unallocated - chunkBytes;
    }
}
