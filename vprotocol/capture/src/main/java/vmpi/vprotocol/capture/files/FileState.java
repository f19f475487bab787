package vmpi.vprotocol.capture.files;

import java.util.Optional;
import java.util.function.Consumer;
import vmpi.vprotocol.checkpoint.Snapshot;

/** The program's files, as a protocol and its checkpoints see them. One thread at a time calls it, inside MPI. */
public interface FileState {
    /** For a rank whose files are not captured. */
    FileState NONE = new FileState() {};

    /** The calling thread has called {@code Init}. */
    default void onInit() {}

    /**
     * Other threads also have MPI calls to replay, so the thread that called {@code Init} may run ahead of its own log.
     */
    default void onOtherThreads() {}

    /** The rank has replayed all its MPI calls. */
    default void onCaughtUp() {}

    /** Called before the ledger says that the rank takes checkpoints. */
    default void endSetUp() {}

    /** The program has made a call that may save. It comes in a replay too, and whether or not a save is due. */
    default void onSaveCall() {}

    /** The length of the file log. */
    default long end() {
        return 0;
    }

    /** How much the program has written since the last save. The next one waits until that is on disk. */
    default long unforcedBytes() {
        return 0;
    }

    /** Whether the whole job could restart from a checkpoint that is saved now. */
    default boolean allowsRestart() {
        return true;
    }

    /**
     * Forces the files and their log to disk, and returns the state for the checkpoint. Returns nothing if the rank
     * must not save now; {@code refusals} is then told why, unless the reason is temporary.
     */
    default Optional<Snapshot.Files> save(Consumer<String> refusals) {
        return Optional.of(Snapshot.Files.NONE);
    }

    /** The rank will save images. */
    default void onImages() {}

    /** Whether the log holds an operation of an earlier process that this one has not repeated. */
    default boolean isAhead() {
        return false;
    }

    /** As {@link #save}, for an image, which holds the open files and their buffers itself. No other thread is at work. */
    default Optional<Snapshot.Files> saveForImage() {
        return Optional.of(Snapshot.Files.NONE);
    }

    /** Jumps from the end of the set-up to a checkpoint. */
    default void restore(Snapshot.Files saved) {}

    /** No rank will start from before this checkpoint, except from the top. */
    default void release(Snapshot.Files oldest) {}
}
