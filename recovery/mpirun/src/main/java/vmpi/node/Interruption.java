package vmpi.node;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Ctrl-C or SIGTERM. The JVM then exits with the signal's status, once the job has been wound up. */
public final class Interruption implements AutoCloseable {

    private final CountDownLatch woundUp = new CountDownLatch(1);
    private final Duration patience;
    private volatile boolean requested;
    private volatile boolean patient;

    public Interruption(Duration patience) {
        this.patience = patience;
        Runtime.getRuntime().addShutdownHook(new Thread(this::awaitEnd, "vmpi-interruption"));
    }

    /** What is left to do may take long, but cannot get stuck. */
    public void waitToTheEnd() {
        patient = true;
    }

    public boolean isRequested() {
        return requested;
    }

    @Override
    public void close() {
        woundUp.countDown();
    }

    /** If {@code mpirun} is stuck on its output, the watchdog ends the ranks after it. */
    private void awaitEnd() {
        requested = true;
        try {
            if (!woundUp.await(patience.toMillis(), TimeUnit.MILLISECONDS) && patient) {
                woundUp.await();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
