package vmpi.pml;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * A thread that does a rank's background work while its program computes. It enters the gate only after a whole nap in
 * which the program has made no call, so a program that calls MPI often never meets it.
 */
public final class BackgroundProgress {
    private static final long SHORTEST_NAP_NS = TimeUnit.MICROSECONDS.toNanos(50);
    private static final long LONGEST_NAP_NS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long IDLE_NAP_NS = TimeUnit.MILLISECONDS.toNanos(20);

    private final Gate gate;
    private final LongSupplier activity;
    private final Consumer<RuntimeException> onFailure;
    private boolean started;
    private volatile boolean stopped;

    /** {@code activity} grows whenever a message moves. */
    public BackgroundProgress(Gate gate, LongSupplier activity, Consumer<RuntimeException> onFailure) {
        this.gate = gate;
        this.activity = activity;
        this.onFailure = onFailure;
    }

    /** Only the first call counts. {@code hasWork} is asked outside the gate, and may be out of date. */
    public void start(BooleanSupplier hasWork, Runnable work) {
        if (!started) {
            started = true;
            Thread thread = new Thread(null, () -> run(hasWork, work), "vmpi-progress", 0, false);
            thread.setDaemon(true);
            thread.start();
        }
    }

    /** The caller holds the gate, and no work is done afterwards. */
    public void stop() {
        stopped = true;
    }

    private void run(BooleanSupplier hasWork, Runnable work) {
        Runnable unlessStopped = () -> {
            if (!stopped) {
                work.run();
            }
        };
        try {
            for (long napNs = LONGEST_NAP_NS; !stopped; ) {
                long calls = gate.calls();
                LockSupport.parkNanos(napNs);
                boolean wanted = hasWork.getAsBoolean();
                napNs = Math.min(2 * napNs, wanted ? LONGEST_NAP_NS : IDLE_NAP_NS);
                if (wanted && gate.calls() == calls && !gate.seemsOccupied()) {
                    long before = activity.getAsLong();
                    gate.visit(unlessStopped);
                    napNs = activity.getAsLong() == before ? napNs : SHORTEST_NAP_NS;
                }
            }
        } catch (RuntimeException e) {
            onFailure.accept(e);
        }
    }
}
