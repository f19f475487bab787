package vmpi.launch;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Ctrl-C or SIGTERM. The JVM then exits with the signal's status, once the job has been wound up. */
final class Interruption implements AutoCloseable {
    private static final long PATIENCE_S = 10;

    private final CountDownLatch woundUp = new CountDownLatch(1);
    private volatile boolean requested;

    Interruption() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::awaitEnd, "vmpi-interruption"));
    }

    boolean isRequested() {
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
            woundUp.await(PATIENCE_S, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
