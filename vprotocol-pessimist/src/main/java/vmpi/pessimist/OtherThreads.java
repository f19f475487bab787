package vmpi.pessimist;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Says whether other threads keep a rank from saving. A checkpoint holds no thread's stack, so it cannot describe one
 * that is inside an MPI call. A thread that has been found blocked in one counts as a <em>listener</em>. Between its
 * calls it is at work on a message, so it prevents saves for as long as it runs.
 */
final class OtherThreads {
    private Turns.@Nullable Blocked listener;
    private @Nullable String permanentObstacle;
    private boolean reported;

    /** A jump to any checkpoint would cut through a call that is under way as the set-up ends. */
    void onEndOfSetUp(Turns.@Nullable Blocked blocked) {
        if (blocked != null) {
            permanentObstacle =
                    blocked + " was inside an MPI call during Checkpoint.restore(). Start it after that call";
        }
    }

    /** Returns whether a save is sound now. If it is not, and {@code due}, it says why, once. */
    boolean allowsSave(Turns.@Nullable Blocked blocked, boolean due, Consumer<String> refusals) {
        if (listener == null || !listener.isRunning()) {
            listener = blocked;
        }
        if (listener == null && permanentObstacle == null) {
            return true;
        }
        if (due && !reported) {
            reported = true;
            refusals.accept(
                    permanentObstacle != null
                            ? permanentObstacle
                            : listener + " uses MPI meanwhile, and a checkpoint cannot hold a call that is under way."
                                    + " Let it end before a save, and start it anew afterwards");
        }
        return false;
    }
}
