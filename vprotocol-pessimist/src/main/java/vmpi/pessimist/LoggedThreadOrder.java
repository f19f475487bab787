package vmpi.pessimist;

import java.util.function.Consumer;
import vmpi.vprotocol.log.Call;
import vmpi.vprotocol.replay.CallSequence;
import vmpi.vprotocol.replay.EngineParts;
import vmpi.vprotocol.replay.ThreadOrder;
import vmpi.vprotocol.replay.ThreadReplay;

/** Logs the order of threads as {@link Turns}, and replays it with a {@link TurnReplay}. */
final class LoggedThreadOrder implements ThreadOrder {
    private final EngineParts parts;
    private final CallSequence calls;
    private final Turns turns;
    private final OtherThreads others = new OtherThreads();

    /** The strand that ended the set-up. It holds the turn in a process that has just jumped to a checkpoint. */
    private long restorerId;

    /** The calling thread holds the first turn. */
    LoggedThreadOrder(EngineParts parts) {
        this.parts = parts;
        this.calls = parts.calls();
        this.turns = new Turns(parts.state().capture().strands(), calls, parts.events());
    }

    @Override
    public void begin(Call call, long arguments) {
        if (turns.isHolder()) {
            calls.begin(call, arguments);
        } else {
            turns.log(call, arguments, false);
        }
    }

    @Override
    public boolean resume() {
        boolean suspended = turns.isSuspended();
        if (suspended) {
            turns.log(turns.suspendedCall(), ThreadReplay.RESUMED, true);
        }
        return suspended;
    }

    @Override
    public ThreadReplay replay(ThreadReplay.ReplayStatus status) {
        return new TurnReplay(turns, parts, status);
    }

    @Override
    public void onRestoreCall() {
        restorerId = turns.callerId();
    }

    @Override
    public void onSetUpEnded() {
        others.onEndOfSetUp(turns.blocked());
    }

    @Override
    public void onJump() {
        turns.take();
    }

    @Override
    public boolean allowsSave(boolean due, Consumer<String> refusals) {
        return others.allowsSave(turns.blocked(), due, refusals);
    }

    @Override
    public void onSave() {
        turns.forgetHolderUnless(restorerId);
    }
}
