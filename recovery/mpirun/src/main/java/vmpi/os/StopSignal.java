package vmpi.os;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Notices Ctrl-C or SIGTERM, and delays the JVM's exit until {@link #close} or a time-out. The status is the signal's. */
public final class StopSignal implements AutoCloseable {

    private final CountDownLatch cleanedUp = new CountDownLatch(1);
    private final Duration timeout;
    private volatile boolean received;
    private volatile boolean unlimited;

    public StopSignal(Duration timeout) {
        this.timeout = timeout;
        Runtime.getRuntime().addShutdownHook(new Thread(this::awaitEnd, "vmpi-stop-signal"));
    }

    /** Lifts the time-out, for work that may take long but cannot get stuck. */
    public void liftTimeout() {
        unlimited = true;
    }

    public boolean isReceived() {
        return received;
    }

    @Override
    public void close() {
        cleanedUp.countDown();
    }

    /** If {@code mpirun} is stuck on its output, the watchdog ends the ranks after it. */
    private void awaitEnd() {
        received = true;
        try {
            if (!cleanedUp.await(timeout.toMillis(), TimeUnit.MILLISECONDS) && unlimited) {
                cleanedUp.await();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
