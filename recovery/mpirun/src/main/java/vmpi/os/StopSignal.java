package vmpi.os;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import vmpi.memory.SignalHandlers;

/** Notices Ctrl-C or SIGTERM, and delays the JVM's exit until {@link #close} or a time-out. The status is the signal's. */
public final class StopSignal implements AutoCloseable {

    /** A signal may come twice at once: from a scheduler, and from the script that passes it on. */
    private static final long ECHO_NS = TimeUnit.MILLISECONDS.toNanos(200);

    private final CountDownLatch cleanedUp = new CountDownLatch(1);
    private final Duration timeout;
    private volatile boolean received;
    private volatile boolean repeated;
    private volatile boolean unlimited;
    private volatile long sinceNs;

    public StopSignal(Duration timeout) {
        this.timeout = timeout;
        Runtime.getRuntime().addShutdownHook(new Thread(this::awaitEnd, "vmpi-stop-signal"));
    }

    /** Lifts the time-out, for work that may take long but cannot get stuck. */
    public void liftTimeout() {
        unlimited = true;
    }

    /** Counts the time-out from now. */
    public void restartTimeout() {
        sinceNs = System.nanoTime();
    }

    /** Whether a second signal has come. */
    public boolean isRepeated() {
        return repeated;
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
        restartTimeout();
        received = true;
        long firstNs = sinceNs;
        List.of("INT", "TERM")
                .forEach(signal ->
                        SignalHandlers.handle(signal, () -> repeated |= System.nanoTime() - firstNs > ECHO_NS));
        try {
            long leftNs = timeout.toNanos();
            while (leftNs > 0 && !cleanedUp.await(leftNs, TimeUnit.NANOSECONDS)) {
                leftNs = sinceNs + timeout.toNanos() - System.nanoTime();
            }
            if (unlimited) {
                cleanedUp.await();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
