package vmpi.btl.shm;

import java.nio.file.Path;
import org.agrona.UnsafeApi;
import vmpi.btl.Btl;
import vmpi.btl.Fragment;
import vmpi.memory.Region;

/** The receiving end of a ring. Fragments are handed over where they lie. */
final class RingReader {
    private final int peer;
    private final SharedFile file;
    private final long base;
    private final Fragment fragment;
    private final Region payload = new Region();
    private long chunksLeft;
    private int offset = RingLayout.FIRST_CHUNK;
    private int stamp = RingLayout.FIRST_STAMP;

    RingReader(int peer, Path path, Fragment userFragment) {
        this.peer = peer;
        this.file = new SharedFile(path, 0);
        this.base = file.address();
        this.fragment = userFragment;
    }

    int peer() {
        return peer;
    }

    /** Hands over the next fragment, if there is one. */
    boolean read(Btl.Receiver receiver) {
        while (true) {
            long frame = base + offset;
            long flag = UnsafeApi.getLongAcquire(null, frame);
            if (RingLayout.stamp(flag) != stamp) {
                return false;
            }
            stamp++;
            int length = (int) flag;
            if (length >= 0) {
                offset += RingLayout.frameBytes(length);
                receiver.onFragment(peer, decode(frame, length));
                return true;
            }
            offset = ~length;
            UnsafeApi.putLongRelease(null, base + RingLayout.CHUNKS_LEFT, ++chunksLeft);
        }
    }

    void close() {
        file.close();
    }

    private Fragment decode(long frame, int length) {
        fragment.word0 = UnsafeApi.getLong(frame + RingLayout.HEADER);
        fragment.word1 = UnsafeApi.getLong(frame + RingLayout.HEADER + 8);
        fragment.word2 = UnsafeApi.getLong(frame + RingLayout.HEADER + 16);
        fragment.word3 = UnsafeApi.getLong(frame + RingLayout.HEADER + 24);
        fragment.word4 = UnsafeApi.getLong(frame + RingLayout.HEADER + 32);
        return fragment.pointAt(payload.wrapAddress(null, frame + RingLayout.payloadOffset(length), length));
    }
}
