package vmpi.vprotocol.replay;

import java.util.function.BooleanSupplier;
import vmpi.pml.TurnOrder;
import vmpi.vprotocol.log.Call;

/** Holds threads back, so that a replay makes its calls in the logged order. The defaults hold nobody back. */
public interface ThreadReplay extends TurnOrder {
    /** The arguments of a blocked call that takes its second position: see {@link ThreadOrder#resume}. */
    long RESUMED = -1;

    ThreadReplay NONE = new ThreadReplay() {};

    /** How far the replay as a whole has got. */
    interface ReplayStatus {
        /** Whether nothing is left to replay. */
        boolean isOver();

        /** Whether the set-up's calls have all been made, and the jump to a checkpoint comes next. */
        boolean isAtJump();
    }

    @Override
    default boolean isOutOfTurn() {
        return false;
    }

    @Override
    default void awaitTurn(BooleanSupplier needless) {}

    /** Returns once this call is the next in the log, or the replay is over. */
    default void awaitCall(Call call, long arguments) {}

    /** The calling thread is about to take the next position. */
    default void takeTurn() {}

    /** Whether another thread began a call while the current one was blocked. */
    default boolean suspendsCall() {
        return false;
    }

    /** Returns once the current call is to resume, or the replay is over. */
    default void awaitResumption() {}

    /** Returns once other threads have made the calls that they had made when the set-up ended. */
    default void awaitJump() {}

    /** The position has moved, or the replay is over, so another thread may be due. */
    default void wakeNext() {}
}
