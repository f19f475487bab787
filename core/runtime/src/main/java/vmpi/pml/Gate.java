package vmpi.pml;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets one thread at a time into a rank's runtime. The API enters once per MPI call; a blocking call releases the gate
 * while it idles. With one thread the cost is a few plain loads and stores.
 */
public final class Gate implements TurnOrder {
    private final BiasedLock lock = new BiasedLock();
    private long calls;
    private int threadsAside;
    private boolean visited;
    private long alarmCall;
    private Runnable alarm = () -> {};
    private Runnable onOverlap = () -> {};
    private @Nullable TurnOrder order;
    private @Nullable BooleanSupplier savePoint;

    /** Sleeps. An interrupt is left for the program: it must neither end a wait nor turn it into a spin. */
    public static void nap(long napNs) {
        boolean interrupted = Thread.interrupted();
        LockSupport.parkNanos(napNs);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Sets the order that threads must keep; null if they may come in any. */
    public void keepOrder(@Nullable TurnOrder order) {
        this.order = order;
    }

    @Override
    public boolean isOutOfTurn() {
        return order != null && order.isOutOfTurn();
    }

    @Override
    public void awaitTurn(BooleanSupplier needless) {
        if (order != null && order.isOutOfTurn()) {
            order.awaitTurn(needless);
        }
    }

    /** Runs {@code action}, inside the gate, whenever a thread arrives while another's call is under way. */
    public void onOverlap(Runnable action) {
        onOverlap = action;
    }

    /** Runs {@code action} at the start of call number {@code call}, counted from 1. */
    public void atCall(long call, Runnable action) {
        alarmCall = call;
        alarm = action;
    }

    /** Begins an MPI call. It may be nested, as when a user's operator calls MPI. */
    public void enter() {
        boolean contended = lock.lock();
        if ((contended && !visited) || threadsAside > 0) {
            onOverlap.run();
        }
        visited = false;
        if (++calls == alarmCall) {
            alarm.run();
        }
    }

    public void exit() {
        lock.unlock();
    }

    /**
     * Runs {@code action} while no call is active. It is not counted as a call, or as a thread that overlaps with one.
     */
    public void visit(Runnable action) {
        lock.lock();
        try {
            visited = true;
            action.run();
        } finally {
            lock.unlock();
        }
    }

    /** Sets what {@link #betweenSteps} runs. It returns false only in a process that has just been restored there. */
    public void saveBetweenSteps(BooleanSupplier action) {
        savePoint = action;
    }

    /** A blocking call is about to wait for more background work. No PML call is under way, so an image may be saved. */
    public void betweenSteps() {
        if (savePoint != null && lock.holdCount() == 1 && !savePoint.getAsBoolean()) {
            lock.lock();
        }
    }

    /** The number of calls begun so far, with those that a restore has skipped. */
    public long calls() {
        return calls;
    }

    /** Goes on from the count of a checkpoint. An action for a call that is skipped runs at the next one. */
    public void countOnFrom(long saved) {
        if (alarmCall > calls) {
            alarmCall = Math.max(alarmCall, saved + 1);
        }
        calls = saved;
    }

    /** For a thread outside: whether a call was under way a moment ago. */
    boolean seemsOccupied() {
        return lock.seemsHeld() || threadsAside > 0;
    }

    /** Whether another thread is waiting to get in. */
    public boolean isContended() {
        return lock.isWanted();
    }

    /** Releases the gate, which the caller holds, while it runs {@code pause}. */
    public void stepAside(Runnable pause) {
        int depth = lock.holdCount();
        threadsAside++;
        for (int i = 0; i < depth; i++) {
            lock.unlock();
        }
        try {
            pause.run();
        } finally {
            for (int i = 0; i < depth; i++) {
                lock.lock();
            }
            threadsAside--;
        }
    }
}
