package vmpi.control;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import vmpi.net.Network;

/** Whoever started this rank, and decides what happens to the job. Any thread may call it. */
public interface Supervisor {
    /** Shows {@code text} to the user, apart from the program's output. The same text is shown once per job. */
    void warn(String text);

    /** This process has replayed all that its predecessors did, which may be nothing. */
    void caughtUp(long calls, long messages);

    /** After {@link #caughtUp}: this process has begun a call that its predecessors had not finished. */
    default void passed() {}

    /**
     * This rank is about to stop logging, so no later crash can be replayed. Returns once the job is marked. It does
     * not return if a recovery is under way, or if a restart came after {@code appliedEpoch}: those take the fallback.
     */
    void unprotected(String warning, int appliedEpoch);

    /** Returns once every other running process has learnt of the restarts so far. */
    default void callRoll() {}

    /** The folder in which the job is gathered as it runs, as {@code mpirun}'s host names it. */
    default Optional<Path> gatherFolder() {
        return Optional.empty();
    }

    /** Returns once the frame is in that folder, with {@link Notice.UndoKept#neededFrom}. */
    default long keepUndo(Report.UndoFrame frame) {
        return 0;
    }

    /** Whether this is {@code mpirun --replay}, with no job around it. The process then writes no log, and never goes live. */
    default boolean isOfflineReplay() {
        return false;
    }

    /** The name service; empty unless {@code mpirun} has started this rank. */
    default Optional<Registry> registry() {
        return Optional.empty();
    }

    default SaveRounds saveRounds() {
        return SaveRounds.ALONE;
    }

    /** From now on {@code status} is asked every second, on any thread, so that users can see it. */
    default void showStatus(Supplier<Report.Status> status) {}

    /** The set-up ends without a jump. A process that does jump must have printed the same in its own. */
    default void endSetUpOutput() {}

    /**
     * Returns once all the lines that this process has printed have been shown, with its place in the rank's output.
     *
     * @param oldest what this returned for the oldest checkpoint that the rank has; empty if it may still go back further
     */
    default long[] markOutput(long[] oldest) {
        return new long[0];
    }

    /** Whether a mark is sure to lie after all that has been printed. If not, the whole job must not restart from it. */
    default boolean marksOutputExactly() {
        return true;
    }

    /** What this process prints next follows on what had been printed at {@code mark}. */
    default void resumeOutput(long[] mark) {}

    /** The rank is about to change a file, which must be remembered even if its host is lost with all its logs. */
    default void changesFiles() {}

    /** Empty unless {@code mpirun} has started this rank. */
    default Optional<Network> network() {
        return Optional.empty();
    }

    /** A replay diverged, or a log is damaged: the job takes the fallback. Never returns; write {@code throw} before it. */
    Error replayFailed(String report);

    /** Ends the job, and leaves its logs as they are even in mid-replay. Never returns; write {@code throw} before it. */
    default Error refuse(String report) {
        throw abort(1, report);
    }

    /** Ends the job with {@code status}, and restarts nothing. Never returns; write {@code throw} before it. */
    Error abort(int status, String report);
}
