package vmpi.btl.shm;

import java.nio.file.Path;
import org.agrona.BitUtil;
import org.agrona.UnsafeApi;

/**
 * The head of a process's file, where senders announce their rings to it. Whoever comes first creates the file. Native
 * byte order; it never outlives its job, so it has no version.
 *
 * <pre>
 * word 0      how many announcements there have been, so that the receiver looks only when there may be a new one
 * word 1      how many senders' words are backed by memory
 * word 2      how many JVMs have owned the file, one after another, as in a script
 * word 8 + s  0, or sender s's incarnation plus 1 in the high half, and its ring's offset in its own file in the low one
 * </pre>
 *
 * The last word of each page is skipped. Writing to that backs the page, and harms nobody who is using it.
 */
final class Inbox {
    static final int BYTES = 64 << 10;

    private static final int RINGS = 0;
    private static final int SENDERS = Long.BYTES;
    private static final int OWNERS = 2 * Long.BYTES;
    private static final int FIRST_SENDER = 8;
    private static final int PAGE_WORDS = SharedFile.PAGE / Long.BYTES;

    private final long base;
    private long heard;

    Inbox(SharedFile own) {
        base = own.address();
    }

    static void announce(Path receiver, int sender, int incarnation, int ring) {
        int offset = offsetOf(sender);
        int bytes = BitUtil.align(offset + 1, SharedFile.PAGE);
        SharedFile file = SharedFile.create(receiver, bytes, bytes);
        long base = file.address();
        UnsafeApi.putLongRelease(null, base + offset, (incarnation + 1L) << 32 | ring);
        for (long known; (known = UnsafeApi.getLongAcquire(null, base + SENDERS)) <= sender; ) {
            UnsafeApi.compareAndSetLong(null, base + SENDERS, known, sender + 1L);
        }
        UnsafeApi.getAndAddLong(null, base + RINGS, 1);
        file.close();
    }

    /** Returns how many JVMs have owned the file before this one. */
    long takeOver() {
        return UnsafeApi.getAndAddLong(null, base + OWNERS, 1);
    }

    /** Whether there has been an announcement since the last call. */
    boolean hasNews() {
        long rings = UnsafeApi.getLongAcquire(null, base + RINGS);
        if (rings == heard) {
            return false;
        }
        heard = rings;
        return true;
    }

    /** Makes the next {@link #hasNews} true. */
    void lookAgain() {
        heard = -1;
    }

    /** No sender from this one on has announced a ring. */
    int senders() {
        return (int) UnsafeApi.getLongAcquire(null, base + SENDERS);
    }

    /** The offset of the ring that this incarnation has announced; 0 for none. */
    int ringOf(int sender, int incarnation) {
        long word = UnsafeApi.getLongAcquire(null, base + offsetOf(sender));
        return word >>> 32 == incarnation + 1L ? (int) word : 0;
    }

    void remove(int sender, int incarnation, int ring) {
        UnsafeApi.compareAndSetLong(null, base + offsetOf(sender), (incarnation + 1L) << 32 | ring, 0);
    }

    private static int offsetOf(int sender) {
        int word = FIRST_SENDER + sender;
        return (word + word / (PAGE_WORDS - 1)) * Long.BYTES;
    }
}
