package vmpi.vprotocol.capture.files;

import java.util.Optional;
import java.util.function.Consumer;
import vmpi.vprotocol.checkpoint.Snapshot;

/** The program's files, as a protocol and its checkpoints see them. One thread at a time calls it, inside MPI. */
public interface FileState {
    /** That of a rank whose files are not captured. */
    FileState NONE = new FileState() {};

    /** The calling thread has called {@code Init}. */
    default void onInit() {}

    /** Other threads have MPI calls to replay, so the one that called {@code Init} may get ahead of where it was. */
    default void onOtherThreads() {}

    /** The rank has replayed all its MPI calls. */
    default void onCaughtUp() {}

    /** Comes before the ledger says that the rank takes checkpoints. */
    default void endSetUp() {}

    /** The program has made a call that may save. It comes in a replay too, and whether or not a save is due. */
    default void onSaveCall() {}

    /** The length of the file log. */
    default long end() {
        return 0;
    }

    /** Whether the whole job could restart from a checkpoint that is saved now. */
    default boolean allowsRestart() {
        return true;
    }

    /**
     * Returns the state once the files and their log are on disk. It is empty if the rank must not save now: then
     * {@code refusals} is told why, unless that will pass by itself.
     */
    default Optional<Snapshot.Files> save(Consumer<String> refusals) {
        return Optional.of(Snapshot.Files.NONE);
    }

    /** Jumps from the end of the set-up to a checkpoint. */
    default void restore(Snapshot.Files saved) {}

    /** No rank will start from before this checkpoint, except from the top. */
    default void release(Snapshot.Files oldest) {}
}
