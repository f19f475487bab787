package vmpi.vprotocol.file;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import vmpi.memory.OwnWork;

/**
 * Work that only waits for the disk, done in order on another thread while the rank goes on. It uses none of the JDK's pools or
 * futures, which the program may have yet to configure.
 */
final class WriteBehind {
    interface Work {
        void run() throws IOException;
    }

    private final ArrayDeque<Work> waiting = new ArrayDeque<>();
    private final Semaphore running = new Semaphore(1);
    private volatile @Nullable IOException failure;
    private @Nullable Thread latest;

    synchronized boolean isIdle() {
        return waiting.isEmpty() && running.availablePermits() > 0;
    }

    /** Whether there is work that has not been started. */
    synchronized boolean isWaiting() {
        return !waiting.isEmpty();
    }

    /** It waits for {@link #start}, and is done even if earlier work fails. */
    synchronized void add(Work work) {
        waiting.add(work);
    }

    /** Starts the work that has been added, once all earlier work is done. */
    synchronized void start() {
        startAfter(0);
    }

    /** The same, but the disk is left alone for about so long first, unless somebody waits for the work. */
    synchronized void startAfter(long pauseNs) {
        if (waiting.isEmpty()) {
            return;
        }
        List<Work> batch = List.copyOf(waiting);
        waiting.clear();
        Thread thread = new Thread(null, () -> run(batch, pauseNs), "vmpi-write-behind", 0, false);
        thread.setDaemon(true);
        takePermit();
        latest = thread;
        try {
            thread.start();
        } catch (OutOfMemoryError noMoreThreads) {
            run(batch, 0);
        }
    }

    /** The system reports a failed write to one force only, so this throws any failure since the last call. */
    synchronized void await() throws IOException {
        start();
        takePermit();
        running.release();
        IOException found = failure;
        failure = null;
        if (found != null) {
            throw found;
        }
    }

    private void takePermit() {
        LockSupport.unpark(latest);
        running.acquireUninterruptibly();
    }

    private void run(List<Work> batch, long pauseNs) {
        OwnWork.Mode before = OwnWork.begin();
        try {
            LockSupport.parkNanos(pauseNs);
            for (Work work : batch) {
                try {
                    work.run();
                } catch (IOException e) {
                    failure = e;
                }
            }
        } finally {
            running.release();
            OwnWork.end(before);
        }
    }
}
