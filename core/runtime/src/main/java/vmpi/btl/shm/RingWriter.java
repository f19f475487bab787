package vmpi.btl.shm;

import java.nio.file.Path;
import org.agrona.UnsafeApi;
import org.agrona.collections.IntArrayList;
import org.agrona.collections.IntArrayQueue;
import vmpi.btl.Fragment;
import vmpi.jit.DontInline;
import vmpi.memory.Region;

/** The sending end of a ring. A frame that a kill leaves half written has no flag, and so does not exist. */
final class RingWriter {
    /** Pipelined pieces wait once this many chunks are unread. */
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
    private int restingChunks;
    private int unallocated;
    private int chunk = RingLayout.FIRST_CHUNK;
    private int offset = RingLayout.FIRST_CHUNK;
    private int stamp = RingLayout.FIRST_STAMP;

    /**
     * A chunk is reused only after {@code restingBytes} of other chunks. By then it has left the reader's cache. Taking
     * its cache lines back from the reader would take three times as long as the copy.
     */
    RingWriter(Path path, int chunkBytes, long backlogBytes, int restingBytes) {
        this.restingChunks = restingBytes / chunkBytes;
        long chunks = Math.min(2 * backlogBytes, 1 << 30) / chunkBytes + WINDOW_CHUNKS + restingChunks;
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
        if (!fits(length) && !link(fragment.isPipelined())) {
            return false;
        }
        fragment.read(null, base + offset + RingLayout.payloadOffset(length));
        finish(fragment.word0, fragment.word1, fragment.word2, fragment.word3, fragment.word4, length);
        return true;
    }

    /** Writes a frame if the current chunk has room for it. */
    boolean write(long word0, long word1, long word2, long word3, long word4, Region payload) {
        int length = (int) payload.length();
        if (!fits(length)) {
            return false;
        }
        payload.read(0, null, base + offset + RingLayout.payloadOffset(length), length);
        finish(word0, word1, word2, word3, word4, length);
        return true;
    }

    void close() {
        file.close();
    }

    private boolean fits(int length) {
        return offset + RingLayout.frameBytes(length) + RingLayout.LINE <= chunk + chunkBytes;
    }

    private void finish(long word0, long word1, long word2, long word3, long word4, int length) {
        long header = base + offset + RingLayout.HEADER;
        int next = offset + RingLayout.frameBytes(length);
        prepare(next);
        UnsafeApi.putLong(header, word0);
        UnsafeApi.putLong(header + 8, word1);
        UnsafeApi.putLong(header + 16, word2);
        UnsafeApi.putLong(header + 24, word3);
        UnsafeApi.putLong(header + 32, word4);
        publish(length, next);
    }

    @DontInline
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

    /** The reader looks at {@code next} after this frame, so old payload there must not look like a frame's flag. */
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
        if (spare.size() <= restingChunks) {
            if (grow()) {
                return unallocated - chunkBytes;
            }
            if (spare.isEmpty()) {
                return NO_CHUNK;
            }
            restingChunks = spare.size() - 1;
        }
        return spare.removeAt(spare.size() - 1 - restingChunks);
    }

    private boolean grow() {
        boolean withinWindow = spare.isEmpty() && unread.size() < WINDOW_CHUNKS;
        boolean grown = unallocated + chunkBytes <= fileBytes
                && (withinWindow || file.spareBytes() > RESERVE_BYTES)
                && file.allocate(unallocated, chunkBytes);
        if (grown) {
            unallocated += chunkBytes;
        }
        return grown;
    }
}
