package vmpi.btl.shm;

import org.agrona.UnsafeApi;
import org.agrona.collections.IntArrayQueue;
import vmpi.btl.Fragment;
import vmpi.jit.DontInline;
import vmpi.memory.Region;

/** The sending end of a ring. A frame that a kill leaves half written has no flag, and so does not exist. */
final class RingWriter {
    private static final int BATCH_BYTES = 1024;

    private final Arena arena;
    private final long base;
    private final int control;
    private final IntArrayQueue unread = new IntArrayQueue();
    private long chunksReclaimed;
    private int chunk;
    private int chunkEnd;
    private int offset;
    private int stamp = RingLayout.FIRST_STAMP;

    RingWriter(Arena arena) {
        this.arena = arena;
        this.base = arena.address();
        this.control = arena.require(arena.takeSmallest());
        this.chunk = arena.require(arena.takeSmallest());
        this.offset = Arena.offsetOf(chunk);
        this.chunkEnd = offset + arena.bytesOf(chunk);
        UnsafeApi.putLong(base + offset, 0);
        UnsafeApi.putLong(base + location() + RingLayout.CHUNKS_LEFT, 0);
        UnsafeApi.putInt(base + location() + RingLayout.FIRST_CHUNK, offset);
        arena.add(this);
    }

    /** The offset by which the reader finds it. */
    int location() {
        return Arena.offsetOf(control);
    }

    boolean write(Fragment fragment) {
        int length = fragment.length();
        if (!fits(length) && !makeRoom(length, fragment.isPipelined())) {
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

    /** Gives the arena the chunks that the reader has left. */
    void reclaim() {
        long left = UnsafeApi.getLongAcquire(null, base + location() + RingLayout.CHUNKS_LEFT);
        for (; chunksReclaimed < left; chunksReclaimed++) {
            arena.give(unread.pollInt());
        }
    }

    /** Another ring needs a chunk of this size. If the current one would do, it comes back once the reader has left it. */
    void leaveChunkOf(int bytes) {
        int next = arena.bytesOf(chunk) >= bytes ? arena.takeSmallest() : Arena.NO_CHUNK;
        if (next != Arena.NO_CHUNK) {
            link(next);
        }
    }

    /** The reader has died, so all chunks are free. */
    void abandon() {
        arena.remove(this);
        arena.give(control);
        arena.give(chunk);
        while (!unread.isEmpty()) {
            arena.give(unread.pollInt());
        }
    }

    private boolean fits(int length) {
        return offset + RingLayout.frameBytes(length) + RingLayout.LINE <= chunkEnd;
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
        boolean entersBatch = (offset ^ next) >= BATCH_BYTES;
        publish(length, next);
        if (entersBatch && length <= RingLayout.LINE) {
            claimAhead();
        }
    }

    /**
     * Stores wait their turn, so each short frame would wait alone for its cache line to leave the reader's core. Written together,
     * the lines of later frames come together.
     */
    private void claimAhead() {
        int first = (offset & -BATCH_BYTES) + 2 * BATCH_BYTES;
        for (int line = first; line < Math.min(chunkEnd, first + BATCH_BYTES); line += RingLayout.LINE) {
            UnsafeApi.putLong(base + line, RingLayout.flag(stamp - 1, 0));
        }
    }

    @DontInline
    private boolean makeRoom(int length, boolean pipelined) {
        reclaim();
        int next = pipelined && unread.size() >= Arena.WINDOW_CHUNKS
                ? Arena.NO_CHUNK
                : arena.take(this, RingLayout.frameBytes(length) + RingLayout.LINE, pipelined);
        if (next == Arena.NO_CHUNK) {
            return false;
        }
        link(next);
        return true;
    }

    private void link(int next) {
        int start = Arena.offsetOf(next);
        unread.addInt(chunk);
        chunk = next;
        chunkEnd = start + arena.bytesOf(next);
        prepare(start);
        publish(~start, start);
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
}
