package vmpi.vprotocol.replay;

import java.util.function.Consumer;
import vmpi.vprotocol.log.Call;

/**
 * Logs the order in which a rank's threads make their calls. The defaults are those of a protocol that does not. The
 * caller holds the gate.
 */
public interface ThreadOrder {
    /** Begins a live call of the calling thread, with {@link CallSequence#begin}. */
    void begin(Call call, long arguments);

    /**
     * A live call has stopped blocking. If other threads made calls meanwhile, this gives it a second position, at
     * which it ends, and returns true.
     */
    default boolean resume() {
        return false;
    }

    /** Returns what holds threads to the logged order in a replay. */
    default ThreadReplay replay(ThreadReplay.ReplayStatus status) {
        return ThreadReplay.NONE;
    }

    /** The calling thread is about to end the set-up. */
    default void onRestoreCall() {}

    /** The set-up has ended, and there was no checkpoint to jump to. */
    default void onSetUpEnded() {}

    /** The calling thread has jumped to a checkpoint. */
    default void onJump() {}

    /** Whether other threads allow a save now. If not, and the save is {@code due}, {@code refusals} is told why, once. */
    default boolean allowsSave(boolean due, Consumer<String> refusals) {
        return true;
    }

    /** A checkpoint is being saved, so a later process may start from here. */
    default void onSave() {}
}
