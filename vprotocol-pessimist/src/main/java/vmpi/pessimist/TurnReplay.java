package vmpi.pessimist;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import vmpi.pml.Gate;
import vmpi.vprotocol.capture.files.FileState;
import vmpi.vprotocol.capture.strand.StuckReplay;
import vmpi.vprotocol.capture.strand.ThreadHandle;
import vmpi.vprotocol.log.Call;
import vmpi.vprotocol.log.EventRecord;
import vmpi.vprotocol.replay.CallSequence;
import vmpi.vprotocol.replay.Divergence;
import vmpi.vprotocol.replay.EngineParts;
import vmpi.vprotocol.replay.EventLog;
import vmpi.vprotocol.replay.ThreadReplay;

/**
 * Holds threads back, so that a replay makes its calls in the logged order of {@link Turns}.
 *
 * <p>The strand that is due may never come: the program hands its work to whichever thread is free, or has started the
 * thread anew after a restore. Once no thread can move, one that waits with the very call that is due <em>stands in</em>
 * for it. If there is none, the replay has diverged.
 */
final class TurnReplay implements ThreadReplay {
    private final Turns turns;
    private final CallSequence calls;
    private final EventLog events;
    private final Divergence divergence;
    private final FileState files;
    private final Gate gate;
    private final ReplayStatus status;
    private final StuckReplay stuck;
    private final long firstId;
    private final List<Waiter> waiters = new ArrayList<>();

    /** For a strand that has stood in, the logged one that it stood in for. */
    private final Map<Long, Long> standIns = new HashMap<>();

    /** Whether the log is from before turns were logged, so that any thread may make the next call. */
    private final boolean lacksTurns;

    private boolean hasStoodIn;

    /** After a jump, a thread that the program starts again may get the id that another thread has in the log. */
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

    TurnReplay(Turns turns, EngineParts parts, ReplayStatus status) {
        long jobStartedMs = parts.log().ledger().startedMs();
        this.turns = turns;
        this.calls = parts.calls();
        this.events = parts.events();
        this.divergence = parts.divergence();
        this.files = parts.state().files();
        this.gate = parts.below().gate();
        this.status = status;
        this.stuck = new StuckReplay(jobStartedMs);
        this.firstId = turns.holderId();
        this.lacksTurns = jobStartedMs == 0;
    }

    @Override
    public boolean isOutOfTurn() {
        return !holderContinues() && !isDue(new Waiter(turns.callerId(), null, 0, false));
    }

    @Override
    public void awaitTurn(BooleanSupplier needless) {
        await(new Waiter(turns.callerId(), null, 0, false), needless);
    }

    @Override
    public void takeTurn() {
        if (!turns.isHolder()) {
            turns.take();
        }
    }

    @Override
    public void awaitCall(Call call, long arguments) {
        if (!holderContinues()) {
            await(new Waiter(turns.callerId(), call, arguments, false), NEVER);
        }
    }

    @Override
    public boolean suspendsCall() {
        EventRecord turn = nextTurn();
        return turn != null && turn.suspends;
    }

    @Override
    public void awaitResumption() {
        wakeNext();
        await(new Waiter(turns.callerId(), calls.call(), RESUMED, true), NEVER);
    }

    @Override
    public void awaitJump() {
        jumped = true;
        if (!status.isAtJump() && isOutOfTurn()) {
            awaitTurn(status::isAtJump);
        }
    }

    @Override
    public void wakeNext() {
        if (nextTurn() != null) {
            files.onOtherThreads();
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

    /** Whether the calling strand made the latest call, and may make the next. */
    private boolean holderContinues() {
        return turns.isHolder() && nextTurn() == null && (!status.isAtJump() || turns.holderId() == firstId);
    }

    private @Nullable EventRecord nextTurn() {
        EventRecord event = events.peek();
        return event != null && event.turn && event.position == calls.position() + 1 ? event : null;
    }

    private boolean isDue(Waiter waiter) {
        if (status.isOver()) {
            return true;
        }
        if (status.isAtJump()) {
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
        return waiter.call == null || turn.digest == calls.digestWith(waiter.call, waiter.arguments);
    }

    private void await(Waiter waiter, BooleanSupplier needless) {
        waiter.mayLeave = !needless.equals(NEVER);
        waiters.add(waiter);
        stuck.reset();
        while (waiter.admittedAt != calls.position() && !isDue(waiter) && !needless.getAsBoolean()) {
            long napNs = StuckReplay.napNs(hasStoodIn);
            gate.stepAside(() -> Gate.nap(napNs));
            if (waiters.get(0) == waiter && !isDue(waiter)) {
                checkIfStuck();
            }
        }
        waiters.remove(waiter);
        stuck.reset();
    }

    private void checkIfStuck() {
        if (waiters.stream().anyMatch(waiter -> waiter.admittedAt == calls.position() || isDue(waiter))) {
            return;
        }
        List<ThreadHandle> waiting =
                waiters.stream().map(waiter -> waiter.thread).toList();
        stuck.look(calls.position(), waiting);
        if (stuck.isLikely() && !admitUndecided() && !admitStandIn() && stuck.isCertain()) {
            throw divergence.found("its threads do not come in the order in which they had called MPI. "
                    + waiting
                    + " wait for another thread's call, and " + stuck.describe()
                    + ". A replay does not repeat the order in which threads take a Java lock: hold none across an"
                    + " MPI call");
        }
    }

    /** Lets the threads that wait above the PML go on, to find out which calls they make, if any. */
    private boolean admitUndecided() {
        List<Waiter> undecided =
                waiters.stream().filter(waiter -> waiter.call == null).toList();
        undecided.forEach(this::admit);
        return !undecided.isEmpty();
    }

    private boolean admitStandIn() {
        EventRecord turn = nextTurn();
        for (Waiter waiter : waiters) {
            if (!waiter.resumes && (turn == null || status.isAtJump() || (!turn.resumes && fits(waiter, turn)))) {
                if (turn != null) {
                    standIns.put(waiter.id, turn.number);
                }
                hasStoodIn = true;
                divergence.suspect(
                        "its threads came in another order, as they may if they hold a Java lock across an MPI"
                                + " call, or take their work from a shared queue");
                admit(waiter);
                return true;
            }
        }
        return false;
    }

    private void admit(Waiter waiter) {
        waiter.admittedAt = calls.position();
        waiter.thread.wake();
    }
}
