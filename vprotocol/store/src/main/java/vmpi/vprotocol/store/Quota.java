package vmpi.vprotocol.store;

import java.util.concurrent.atomic.AtomicLong;
import vmpi.mca.Units;

/** How much one rank's journals may hold together. Any thread may use it. */
public final class Quota {
    private final long limitBytes;
    private final AtomicLong usedBytes = new AtomicLong();
    private final AtomicLong writtenBytes = new AtomicLong();
    private volatile long alarmBytes = Long.MAX_VALUE;
    private volatile Runnable alarm = () -> {};

    public Quota(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    public long limitBytes() {
        return limitBytes;
    }

    public long usedBytes() {
        return usedBytes.get();
    }

    /** Runs {@code action}, on the thread that writes, whenever they grow once so much more has been written. */
    public void afterWriting(long bytes, Runnable action) {
        alarm = action;
        alarmBytes = writtenBytes.get() + bytes;
    }

    /** Throws {@link DiskFullException} unless there is room for this much more. */
    void require(long bytes) {
        if (bytes > limitBytes - usedBytes()) {
            throw new DiskFullException(
                    "it holds " + Units.bytes(usedBytes()) + ", and its quota is " + Units.bytes(limitBytes), null);
        }
    }

    void add(long bytes) {
        usedBytes.addAndGet(bytes);
        if (bytes > 0 && writtenBytes.addAndGet(bytes) >= alarmBytes) {
            alarm.run();
        }
    }
}
