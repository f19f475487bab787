package vmpi.vprotocol.replay;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Says whether other threads keep a rank from saving. A checkpoint holds no thread's stack, so it cannot describe one
 * that is inside an MPI call. A listener that has been found there is at work on a message whenever it is not, so it is
 * in the way for as long as it runs.
 */
final class OtherThreads {
    private final Consumer<String> refusals;
    private Turns.@Nullable Blocked listener;
    private @Nullable String lasting;
    private boolean told;

    OtherThreads(Consumer<String> refusals) {
        this.refusals = refusals;
    }

    /** A call that is under way as the set-up ends would be torn by a jump to any checkpoint. */
    void onEndOfSetUp(Turns.@Nullable Blocked blocked) {
        if (blocked != null) {
            lasting = blocked + " was inside an MPI call during Checkpoint.restore(). Start it after that call";
        }
    }

    /** Returns whether a save is sound now. If it is not, and {@code due}, it says why, once. */
    boolean allowSave(Turns.@Nullable Blocked blocked, boolean due) {
        if (listener == null || !listener.isRunning()) {
            listener = blocked;
        }
        if (listener == null && lasting == null) {
            return true;
        }
        if (due && !told) {
            told = true;
            refusals.accept(
                    lasting != null
                            ? lasting
                            : listener + " uses MPI meanwhile, and a checkpoint cannot hold a call that is under way."
                                    + " Let it end before a save, and start it anew afterwards");
        }
        return false;
    }
}
