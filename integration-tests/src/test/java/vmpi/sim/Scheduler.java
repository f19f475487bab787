package vmpi.sim;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Runs fibers and timed events, one at a time, in an order that the dice alone decide. Time is counted in ticks, one
 * for each step, and skips ahead when every fiber waits. Whichever thread holds the baton also runs the events and picks its successor.
 */
final class Scheduler {
    static final long NEVER = Long.MAX_VALUE;

    private static final long STEPS_PER_HOST = 3_000_000;
    private static final long TICK_NS = 20;
    private static final int TURNS_PER_STALL = 40;
    private static final int LONGEST_STALL = 3_000;

    private record Event(long tick, long order, Runnable action) {}

    private final Executor threads;
    private final SplittableRandom dice;
    private final int longestTurn;
    private final long stepBudget;
    private final Thread owner = Thread.currentThread();
    private final List<Fiber> fibers = new ArrayList<>();
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::tick).thenComparingLong(Event::order));

    /** Null while the owner has the baton. */
    private volatile Fiber holder;

    private long ticks;
    private long steps;
    private long stepsAtStart;
    private long skippedNs;
    private long eventsMade;
    private long changes;
    private long turnEnd;
    private long nextStop;
    private long alarmTick = NEVER;
    private Consumer<Step> alarm;
    private Step trap;
    private Runnable onTrap;
    private Throwable failure;

    Scheduler(Executor threads, SplittableRandom dice, int longestTurn, int hosts) {
        this.stepBudget = STEPS_PER_HOST * hosts;
        this.threads = threads;
        this.dice = dice;
        this.longestTurn = longestTurn;
    }

    long ticks() {
        return ticks;
    }

    /** The job starts from the top again, and has as many steps for that as at first. */
    void renewBudget() {
        stepsAtStart = steps;
    }

    long steps() {
        return steps;
    }

    long nowNs() {
        return ticks * TICK_NS + skippedNs;
    }

    /** Moves the clock on, with no step taken. */
    void skip(long ns) {
        skippedNs += ns;
    }

    /** Counts the changes that could give a waiting fiber something to do. */
    long changes() {
        return changes;
    }

    void changed() {
        changes++;
    }

    /** How long something takes to arrive: mostly a few ticks, and now and then very many. */
    long delay() {
        return dice.nextInt(8) == 0 ? dice.nextInt(longestTurn * 4 + 500) : dice.nextInt(10);
    }

    void at(long tick, Runnable action) {
        events.add(new Event(tick, eventsMade++, action));
        nextStop = Math.min(nextStop, tick);
    }

    /**
     * Sets the one alarm. Unlike an event it rings only in a step, so it cannot hide a hang. It lets loads pass:
     * a kill before one is a kill before the step after it.
     */
    void setAlarm(long stepsFromNow, Consumer<Step> action) {
        alarmTick = ticks + stepsFromNow;
        alarm = action;
        trap = null;
        nextStop = Math.min(nextStop, alarmTick);
    }

    /** Runs {@code action} at the next step of this kind, unless the alarm rings or is set first. */
    void setTrap(Step step, Runnable action) {
        trap = step;
        onTrap = action;
    }

    void add(Fiber fiber) {
        fibers.add(fiber);
    }

    boolean isRunning(Fiber fiber) {
        return fiber.equals(holder);
    }

    /** Returns when no fiber can go on and no event is left. Throws the first failure, if there was one. */
    void run() {
        give(pick());
        while (holder != null) {
            LockSupport.park();
        }
        if (failure != null) {
            throw new AssertionError(failure.toString(), failure);
        }
    }

    /** Ends every fiber that is left. */
    void stop() {
        events.clear();
        fibers.forEach(Fiber::abandon);
        failure = null;
        run();
    }

    void fail(Throwable cause) {
        failure = failure == null ? cause : failure;
        fibers.forEach(Fiber::abandon);
    }

    void tick(Fiber fiber, Step step) {
        if (step == trap) {
            trap = null;
            onTrap.run();
        }
        steps++;
        if (++ticks >= nextStop) {
            attend(fiber, step);
        }
    }

    /** Lets the dice pick who goes on, and returns when that is {@code fiber}. */
    void pass(Fiber fiber) {
        if (dice.nextInt(TURNS_PER_STALL) == 0) {
            fiber.stallUntil(ticks + dice.nextInt(LONGEST_STALL));
        }
        Fiber next = pick();
        if (!fiber.equals(next)) {
            give(next);
            while (!isRunning(fiber)) {
                LockSupport.park();
            }
        }
    }

    void leave(Fiber fiber) {
        fibers.remove(fiber);
        give(pick());
    }

    private void attend(Fiber fiber, Step step) {
        if (steps - stepsAtStart > stepBudget) {
            fail(new AssertionError("the job has not ended after " + stepBudget + " steps"));
        } else if (ticks >= alarmTick && step != Step.LOAD) {
            alarmTick = NEVER;
            trap = null;
            alarm.accept(step);
        }
        runDueEvents();
        if (ticks >= turnEnd) {
            pass(fiber);
        }
        nextStop = Math.min(Math.min(turnEnd, alarmTick), nextEventTick());
    }

    private Fiber pick() {
        while (true) {
            runDueEvents();
            Fiber chosen = null;
            long soonest = nextEventTick();
            int ready = 0;
            for (Fiber fiber : fibers) {
                long readyTick = fiber.readyTick();
                soonest = Math.min(soonest, readyTick);
                if (readyTick <= ticks && dice.nextInt(++ready) == 0) {
                    chosen = fiber;
                }
            }
            if (chosen != null || soonest == NEVER) {
                turnEnd = ticks + 1 + dice.nextInt(longestTurn);
                nextStop = ticks;
                return chosen;
            }
            alarmTick += alarmTick == NEVER ? 0 : soonest - ticks;
            ticks = soonest;
        }
    }

    private void runDueEvents() {
        while (nextEventTick() <= ticks) {
            try {
                events.remove().action().run();
            } catch (RuntimeException | Error e) {
                fail(e);
            }
        }
    }

    private long nextEventTick() {
        return events.isEmpty() || failure != null ? NEVER : events.element().tick();
    }

    private void give(Fiber next) {
        holder = next;
        if (next == null) {
            LockSupport.unpark(owner);
        } else {
            next.resume(threads);
        }
    }
}
