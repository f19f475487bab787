package vmpi.vprotocol.undo;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import vmpi.error.SurroundingsException;
import vmpi.vprotocol.store.DiskFullException;

/**
 * Forces the undo log to disk before a path is first changed, and before its old bytes are first destroyed, so that a
 * power cut cannot leave a change that the log lacks. Forcing takes milliseconds. So a rank that changes many paths
 * quickly stops forcing until its next checkpoint, and records on disk that it has stopped.
 */
final class WriteAhead {
    private static final long NS_PER_FORCE = TimeUnit.SECONDS.toNanos(1);
    private static final long FORCES_IN_A_BURST = 8;

    private final UndoSlots slots;
    private final Runnable force;
    private final LongSupplier epochNs;
    private long paidUntilNs;
    private boolean due;

    WriteAhead(UndoSlots slots, Runnable force, LongSupplier epochNs) {
        this.slots = slots;
        this.force = force;
        this.epochNs = epochNs;
    }

    /** An entry has been made that must be on disk before the next change. */
    void onEntry() {
        due = true;
    }

    void beforeChange() {
        if (due && !slots.isUnforced()) {
            long nowNs = epochNs.getAsLong();
            paidUntilNs = Math.max(paidUntilNs, nowNs - FORCES_IN_A_BURST * NS_PER_FORCE) + NS_PER_FORCE;
            slots.setUnforced(paidUntilNs > nowNs);
            force.run();
        }
        due = false;
    }

    /** The slots have just said that an interval cannot be undone. */
    void onLoss() {
        try {
            force.run();
        } catch (DiskFullException | SurroundingsException e) {
            // They still survive the process.
        }
    }

    /** The journal has been made durable for a checkpoint. */
    void forceAll() {
        force.run();
        slots.setUnforced(false);
        paidUntilNs = 0;
    }
}
