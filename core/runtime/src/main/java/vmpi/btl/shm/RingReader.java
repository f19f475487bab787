package vmpi.btl.shm;

import org.agrona.UnsafeApi;
import vmpi.btl.Btl;
import vmpi.btl.Fragment;
import vmpi.memory.Region;

/** The receiving end of a ring. Fragments are handed over where they lie. */
final class RingReader {
    private final int peer;
    private final SharedFile file;
    private final long base;
    private final long control;
    private final Fragment fragment;
    private final Region memory;
    private long chunksLeft;
    private int offset;
    private int stamp = RingLayout.FIRST_STAMP;

    RingReader(int peer, SharedFile file, int ring, Fragment userFragment) {
        this.peer = peer;
        this.file = file;
        this.base = file.address();
        this.control = base + ring;
        this.offset = UnsafeApi.getInt(control + RingLayout.FIRST_CHUNK);
        this.memory = file.memory();
        this.fragment = userFragment;
        file.closeDescriptor();
    }

    int peer() {
        return peer;
    }

    /** Whether a frame has arrived. If so, it is the current one. */
    boolean hasNext() {
        while (true) {
            long flag = UnsafeApi.getLongAcquire(null, base + offset);
            if (RingLayout.stamp(flag) != stamp) {
                return false;
            }
            if ((int) flag >= 0) {
                return true;
            }
            stamp++;
            offset = ~(int) flag;
            UnsafeApi.putLongRelease(null, control + RingLayout.CHUNKS_LEFT, ++chunksLeft);
        }
    }

    /** A header word of the current frame. */
    long word(int index) {
        return UnsafeApi.getLong(base + offset + RingLayout.HEADER + (long) index * Long.BYTES);
    }

    /** Copies the current frame's payload, and moves on. */
    void take(Region into) {
        int length = length();
        into.write(0, null, base + offset + RingLayout.payloadOffset(length), length);
        pass(length);
    }

    /** Hands over the next fragment, if there is one. */
    boolean read(Btl.Receiver receiver) {
        if (!hasNext()) {
            return false;
        }
        int length = length();
        fragment.word0 = word(0);
        fragment.word1 = word(1);
        fragment.word2 = word(2);
        fragment.word3 = word(3);
        fragment.word4 = word(4);
        fragment.pointInto(memory, (long) offset + RingLayout.payloadOffset(length), length);
        pass(length);
        receiver.onFragment(peer, fragment);
        return true;
    }

    void close() {
        file.close();
    }

    private int length() {
        return (int) UnsafeApi.getLong(base + offset);
    }

    private void pass(int length) {
        stamp++;
        offset += RingLayout.frameBytes(length);
    }
}
