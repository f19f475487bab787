package vmpi.vprotocol.replay;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import vmpi.pml.Gate;
import vmpi.pml.TurnOrder;
import vmpi.vprotocol.capture.strand.StuckReplay;
import vmpi.vprotocol.capture.strand.ThreadHandle;
import vmpi.vprotocol.log.Call;
import vmpi.vprotocol.log.EventRecord;

/**
 * Holds threads back, so that a replay makes its calls in the logged order of {@link Turns}.
 *
 * <p>The strand that is due may never come: the program hands its work to whichever thread is free, or has started the
 * thread anew after a restore. Once no thread can move, one that waits with the very call that is due <em>stands in</em>
 * for it. If there is none, the replay has diverged.
 */
final class TurnReplay implements TurnOrder {
    /** What it needs to know of the replay as a whole. */
    interface Course {
        /** Whether nothing is left to replay. */
        boolean isOver();

        /** Whether the set-up's calls have all been made, and the jump to a checkpoint comes next. */
        boolean isAtJump();

        /** Another strand than the holder is to make a call. */
        void onOtherThreads();

        /** A thread is let in that the log does not name. */
        void onStandIn();
    }

    private final Turns turns;
    private final CallSequence timeline;
    private final Replay replay;
    private final Gate gate;
    private final Course course;
    private final StuckReplay standstill;
    private final long firstId;
    private final List<Waiter> waiters = new ArrayList<>();

    /** For a strand that has stood in, the logged one that it stood in for. */
    private final Map<Long, Long> standIns = new HashMap<>();

    /** Whether the log is from before turns were logged, so that any thread may make the next call. */
    private final boolean lacksTurns;

    private boolean hasStoodIn;

    /** Threads that a restored run starts anew may be given the ids that their younger siblings had. */
    private boolean jumped;

    private final class Waiter {
        final ThreadHandle thread = turns.caller();
        final long id;

        /** Null if it waits above the PML, and has not said which call it will make. */
        final @Nullable Call call;

        final long arguments;
        final boolean resumes;

        /** Whether the calls of others may make its own needless. */
        boolean mayLeave;

        /** The position after which it may go on although it is not due. */
        long admittedAt = -1;

        Waiter(long id, @Nullable Call call, long arguments, boolean resumes) {
            this.id = id;
            this.call = call;
            this.arguments = arguments;
            this.resumes = resumes;
        }
    }

    TurnReplay(Turns turns, CallSequence timeline, Replay replay, Gate gate, Course course, long jobStartedMs) {
        this.turns = turns;
        this.timeline = timeline;
        this.replay = replay;
        this.gate = gate;
        this.course = course;
        this.standstill = new StuckReplay(jobStartedMs);
        this.firstId = turns.holderId();
        this.lacksTurns = jobStartedMs == 0;
    }

    @Override
    public boolean isOutOfTurn() {
        return !goesOn() && !isDue(new Waiter(turns.callerId(), null, 0, false));
    }

    @Override
    public void awaitTurn(BooleanSupplier needless) {
        await(new Waiter(turns.callerId(), null, 0, false), needless);
    }

    /** Returns once this call is the next in the log, or the replay is over. */
    void awaitCall(Call call, long arguments) {
        if (!goesOn()) {
            await(new Waiter(turns.callerId(), call, arguments, false), NEVER);
        }
    }

    /** Whether another thread began a call while the current one was blocked. */
    boolean suspendsCall() {
        EventRecord turn = nextTurn();
        return turn != null && turn.suspends;
    }

    /** Returns once the current call is to resume, or the replay is over. */
    void awaitResumption() {
        wakeNext();
        await(new Waiter(turns.callerId(), timeline.call(), Turns.RESUMED, true), NEVER);
    }

    /** Returns once other threads have made the calls that they had made when the set-up ended. */
    void awaitJump() {
        jumped = true;
        if (!course.isAtJump() && isOutOfTurn()) {
            awaitTurn(course::isAtJump);
        }
    }

    /** The position has moved, or the replay is over. */
    void wakeNext() {
        if (nextTurn() != null) {
            course.onOtherThreads();
        }
        boolean anyDue = false;
        for (int i = 0; i < waiters.size(); i++) {
            if (isDue(waiters.get(i))) {
                anyDue = true;
                waiters.get(i).thread.wake();
            }
        }
        for (int i = 0; !anyDue && i < waiters.size(); i++) {
            if (waiters.get(i).mayLeave) {
                waiters.get(i).thread.wake();
            }
        }
    }

    private boolean goesOn() {
        return turns.isHolder() && nextTurn() == null && (!course.isAtJump() || turns.holderId() == firstId);
    }

    private @Nullable EventRecord nextTurn() {
        EventRecord event = replay.next();
        return event != null && event.turn && event.position == timeline.position() + 1 ? event : null;
    }

    private boolean isDue(Waiter waiter) {
        if (course.isOver()) {
            return true;
        }
        if (course.isAtJump()) {
            return waiter.id == firstId && nextTurn() == null;
        }
        EventRecord turn = nextTurn();
        if (turn == null) {
            return !waiter.resumes && (lacksTurns || waiter.id == turns.holderId());
        }
        return turn.resumes == waiter.resumes && isNamed(waiter, turn);
    }

    private boolean isNamed(Waiter waiter, EventRecord turn) {
        Long other = standIns.isEmpty() ? null : standIns.get(waiter.id);
        if (other != null && other == turn.number) {
            return fits(waiter, turn);
        }
        return turn.number == waiter.id && (!jumped || fits(waiter, turn));
    }

    private boolean fits(Waiter waiter, EventRecord turn) {
        return waiter.call == null || turn.digest == timeline.digestWith(waiter.call, waiter.arguments);
    }

    private void await(Waiter waiter, BooleanSupplier needless) {
        waiter.mayLeave = !needless.equals(NEVER);
        waiters.add(waiter);
        standstill.reset();
        while (waiter.admittedAt != timeline.position() && !isDue(waiter) && !needless.getAsBoolean()) {
            long napNs = StuckReplay.napNs(hasStoodIn);
            gate.stepAside(() -> Gate.nap(napNs));
            if (waiters.get(0) == waiter && !isDue(waiter)) {
                watch();
            }
        }
        waiters.remove(waiter);
        standstill.reset();
    }

    private void watch() {
        if (waiters.stream().anyMatch(waiter -> waiter.admittedAt == timeline.position() || isDue(waiter))) {
            return;
        }
        List<ThreadHandle> waiting =
                waiters.stream().map(waiter -> waiter.thread).toList();
        standstill.look(timeline.position(), waiting);
        if (standstill.isLikely() && !admitUndecided() && !admitStandIn() && standstill.isCertain()) {
            throw replay.diverged("its threads do not come in the order in which they had called MPI. "
                    + waiting
                    + " wait for another thread's call, and " + standstill.describe()
                    + ". A replay does not repeat the order in which threads take a Java lock: hold none across an"
                    + " MPI call");
        }
    }

    /** Those that wait above the PML go on, to show their calls. They may have none to make. */
    private boolean admitUndecided() {
        List<Waiter> undecided =
                waiters.stream().filter(waiter -> waiter.call == null).toList();
        undecided.forEach(this::admit);
        return !undecided.isEmpty();
    }

    private boolean admitStandIn() {
        EventRecord turn = nextTurn();
        for (Waiter waiter : waiters) {
            if (!waiter.resumes && (turn == null || course.isAtJump() || (!turn.resumes && fits(waiter, turn)))) {
                if (turn != null) {
                    standIns.put(waiter.id, turn.number);
                }
                hasStoodIn = true;
                course.onStandIn();
                admit(waiter);
                return true;
            }
        }
        return false;
    }

    private void admit(Waiter waiter) {
        waiter.admittedAt = timeline.position();
        waiter.thread.wake();
    }
}
