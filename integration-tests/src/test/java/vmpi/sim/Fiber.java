package vmpi.sim;

import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The one thread of a simulated process. It runs only while it holds the {@link Scheduler}'s baton. */
final class Fiber {
    private final Scheduler scheduler;
    private final Runnable body;
    private final Runnable onEnd;
    private Thread thread;
    private boolean dead;
    private boolean abandoned;
    private boolean waiting;
    private boolean frozen;
    private boolean freezing;
    private long changesSeen = -1;
    private long wakeTick = Scheduler.NEVER;
    private long stalledUntil;

    Fiber(Scheduler scheduler, Runnable body, Runnable onEnd) {
        this.scheduler = scheduler;
        this.body = body;
        this.onEnd = onEnd;
    }

    /** Comes before everything that another process could notice. Throws {@link Killed} if this one is dead. */
    void step(Step step) {
        frozen |= freezing;
        freezing = false;
        if (!dead) {
            scheduler.tick(this, step);
        }
        if (frozen && !dead) {
            scheduler.pass(this);
        }
        requireAlive();
    }

    /** Lets others run. */
    void pass() {
        step(Step.IDLE);
        scheduler.pass(this);
        requireAlive();
    }

    /** The caller has looked for work in vain. Returns once another look might find some. */
    void await() {
        step(Step.IDLE);
        waiting = true;
        scheduler.pass(this);
        waiting = false;
        wakeTick = Scheduler.NEVER;
        changesSeen = scheduler.changes();
        requireAlive();
    }

    /** Waits for one thing only, so whatever else has changed meanwhile is still news to the next {@link #await}. */
    void awaitWhile(BooleanSupplier condition) {
        long seen = changesSeen;
        while (condition.getAsBoolean()) {
            await();
        }
        changesSeen = seen;
    }

    /** The next {@link #await} lasts no longer than this. */
    void wakeAt(long tick) {
        wakeTick = Math.min(wakeTick, tick);
    }

    void stallUntil(long tick) {
        stalledUntil = tick;
    }

    /** A frozen fiber stops at its next step, as under SIGSTOP. */
    void setFrozen(boolean frozen) {
        this.frozen = frozen;
    }

    /** Lets the step that is under way happen first. */
    void freezeAtNextStep() {
        freezing = true;
    }

    boolean isDead() {
        return dead;
    }

    void kill() {
        dead = true;
    }

    /** As {@link #kill}, but nobody is told of the end. */
    void abandon() {
        dead = true;
        abandoned = true;
    }

    long readyTick() {
        if (dead) {
            return 0;
        } else if (frozen) {
            return Scheduler.NEVER;
        }
        return waiting && changesSeen == scheduler.changes() ? Math.max(wakeTick, stalledUntil) : stalledUntil;
    }

    void resume(Executor threads) {
        if (thread == null) {
            threads.execute(this::run);
        } else {
            LockSupport.unpark(thread);
        }
    }

    private void run() {
        thread = Thread.currentThread();
        try {
            requireAlive();
            body.run();
        } catch (Killed expected) {
            // Its end is reported below.
        } catch (RuntimeException | Error e) {
            scheduler.fail(e);
        }
        dead = true;
        if (!abandoned) {
            onEnd.run();
        }
        scheduler.leave(this);
    }

    private void requireAlive() {
        if (dead) {
            throw new Killed();
        }
    }
}
