package vmpi.vprotocol.image;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import vmpi.pml.Gate;
import vmpi.vprotocol.image.hooks.SavePoints;

/** Wakes a save point when a time has come, so that save points themselves need not read the clock. */
final class Alarm implements Runnable {
    private static final long NEVER_NS = TimeUnit.DAYS.toNanos(365);

    private final Thread thread = new Thread(null, this, "vmpi-save-alarm", 0, false);
    private final AtomicLong dueNs = new AtomicLong(System.nanoTime() + NEVER_NS);

    Alarm() {
        thread.setDaemon(true);
        thread.start();
    }

    void wakeAfter(long delayNs) {
        if (delayNs <= 0) {
            SavePoints.wake();
        } else {
            dueNs.set(System.nanoTime() + Math.min(delayNs, NEVER_NS));
            LockSupport.unpark(thread);
        }
    }

    @Override
    public void run() {
        while (true) {
            long due = dueNs.get();
            long leftNs = due - System.nanoTime();
            if (leftNs > 0) {
                Gate.nap(leftNs);
            } else if (dueNs.compareAndSet(due, due + NEVER_NS)) {
                SavePoints.wake();
            }
        }
    }
}
