package vmpi.vprotocol.job;

import java.util.Optional;
import java.util.function.IntPredicate;

/** The logs of all ranks, as whoever restarts them sees them. */
public interface Logs {
    /** Spawned processes have brought the number of ranks to this. */
    void grow(int peers);

    /** How many MPI calls any process of the rank has finished. */
    long calls(int rank);

    /** The number of the rank's newest checkpoint; 0 if it has none. */
    long checkpoints(int rank);

    /**
     * Why the {@code crashed} ranks cannot be replayed while the others go on, if they cannot.
     *
     * @param initialized which ranks are known to have got through {@code Init}, and so must have logs
     */
    Optional<String> obstacle(IntPredicate crashed, IntPredicate initialized);

    /** As {@link #obstacle}, when every rank has died, perhaps in a power cut. It reads all the logs. */
    Optional<String> obstacleToResume();

    /** For a job that is resumed: whether its hosts' logs are gone, so that it goes on from what has been gathered elsewhere. */
    default boolean needsReserve() {
        return false;
    }

    /** The next restart must not overlook that this rank has run while the disk was full, perhaps with no log at all. */
    default void onUnprotected(int rank) {}

    /**
     * Readies the logs for a restart of every rank; none may be running. Returns true if that starts from checkpoints
     * which agree with each other, and false if from the top.
     *
     * @throws vmpi.vprotocol.undo.CannotUndoException if the program's files cannot be put back
     */
    boolean rewind(boolean tryCheckpoints);
}
