package vmpi.btl.shm;

import java.nio.file.Path;
import org.agrona.UnsafeApi;

/**
 * Tells a rank that somebody has made a ring to it: one word that senders increment, so that the receiver looks for
 * new files only when there may be one. Whoever comes first creates it, and it serves every incarnation.
 */
final class Doorbell {
    private final SharedFile file;
    private long heard = -1;

    Doorbell(Path folder, int rank) {
        file = new SharedFile(folder.resolve("bell-" + rank), 2 * Long.BYTES);
        if (!file.allocate(Long.BYTES, Long.BYTES)) {
            throw file.exhausted();
        }
    }

    static void ring(Path folder, int rank) {
        Doorbell bell = new Doorbell(folder, rank);
        UnsafeApi.getAndAddLong(null, bell.file.address(), 1);
        bell.close();
    }

    /** Whether it has rung since the last call; true the first time. */
    boolean hasRung() {
        long rings = UnsafeApi.getLongAcquire(null, file.address());
        if (rings == heard) {
            return false;
        }
        heard = rings;
        return true;
    }

    /** Makes the next {@link #hasRung} true. */
    void forget() {
        heard = -1;
    }

    void close() {
        file.close();
    }
}
