package vmpi.control;

import java.util.Map;

/** What a rank tells {@code mpirun}. The comments name the {@link Notice} that answers, where one does. */
@SuppressWarnings("ArrayRecordComponent")
public sealed interface Report {
    /** The first report, with the {@code mpi.*} properties of its JVM. {@code Welcome} or {@code Refused}. */
    record Hello(String name, int incarnation, long pid, Map<String, String> settings) implements Report {}

    /** {@code Granted}, once every rank has got this far. */
    record Initialized() implements Report {}

    record Finalized() implements Report {}

    /** The program has ended without {@code Finalize}, as its API allows. The process may stay on for its messages. */
    record Leaving() implements Report {}

    record CaughtUp(long calls, long messages) implements Report {}

    /** After {@code CaughtUp}: the process has begun a call that no earlier one had finished. */
    record Passed() implements Report {}

    record Warning(String text) implements Report {}

    /** Asks to stop logging. {@code Granted}, unless the job takes the fallback. */
    record Unprotect(String warning, int appliedEpoch) implements Report {}

    record ReplayFailed(String text) implements Report {}

    record Refusal(String text) implements Report {}

    record Abort(int status, String text) implements Report {}

    /**
     * The JVM is ending because its program wants it to.
     *
     * @param status {@link #UNKNOWN} if only the process's exit will tell
     * @param how such as "returned from main"
     */
    record Exiting(int status, String how) implements Report {
        public static final int UNKNOWN = Integer.MIN_VALUE;
    }

    /** Asks to be killed. */
    record ChaosPoint(long call) implements Report {}

    /** {@code Descent}. */
    record AskDescent() implements Report {}

    /** Replaces a published value if it is the expected one, in this call of the rank's. An empty value is none. {@code Exchanged}. */
    record Exchange(long call, String key, String expected, String replacement) implements Report {}

    /**
     * Asks for a new job, of so many processes of each command. {@code Spawned}.
     *
     * @param context that of the intercommunicator, by which a request that is repeated is known
     * @param folders each command's working directory, from the sender's
     */
    record Spawn(
            long context,
            int[] parents,
            String[][] commands,
            int[] counts,
            String[] folders,
            String workingFolder,
            String classPath)
            implements Report {}

    /** Asks for the list of the class files that the rank has loaded. {@code Classes}. */
    record AskClasses() implements Report {}

    record AddClasses(String[] lines) implements Report {}

    record Heartbeat() implements Report {}

    record Listening(String address) implements Report {}

    /** {@code Address}. */
    record LookUp(int peer, int incarnation) implements Report {}

    record Broken(int peer, int incarnation, int breaks, String reason) implements Report {}

    /** Answers {@code Stabilize}. */
    record Stable() implements Report {}

    /** {@code Granted}, once every other process has answered a {@code RollCall}. */
    record CallRoll() implements Report {}

    record Present(int call) implements Report {}

    /**
     * More of the rank's undo log, for the folder in which the job is gathered. {@code UndoKept}.
     *
     * @param anew whether it begins again, and replaces all that came before once a frame without {@code more} has come
     */
    record UndoFrame(boolean anew, boolean more, byte[] bytes) implements Report {}

    record ChangesFiles() implements Report {}

    record Copied(String server) implements Report {}

    record Unreachable(String server) implements Report {}

    /**
     * The rank waits, and has done nothing for a while.
     *
     * @param round the last {@code Probe} since which it has looked for work
     */
    record Stalled(int round, long activity, String description) implements Report {}

    /** From now on the process takes part in {@link SaveRounds}. */
    record JoinsSaves() implements Report {}

    /** Asks for a round, in which it will not take part. */
    record WantsSaves() implements Report {}

    /** The disk has refused this image. If it was of the last round, the round before counts again. */
    record SaveLost(long checkpoint) implements Report {}

    /** {@code SaveNow}, or {@code Granted} if it is to go on to its next such point. See {@link SaveRounds#gather}. */
    record AtSavePoint(boolean hasReceivedAllSeen) implements Report {}

    /** Answers {@code SaveCalled} from inside a call. The peer is negative if the rank waits for any. */
    record Waiting(int call, int peer) implements Report {}

    /** The checkpoint is 0 if it has not saved. {@code SaveOver} once all have saved, unless the job is about to stop. */
    record Saved(long checkpoint) implements Report {}

    /**
     * How well the rank is protected. It comes every second in which it has changed.
     *
     * @param writtenBytes how much the rank has logged, with what has been trimmed
     * @param checkpoint the number of the newest, or 0
     * @param checkpointCalls how many of the calls that has behind it
     * @param obstacle what keeps it from saving; empty if nothing does
     * @param unreplayable why it cannot recover alone; empty if it can
     */
    record Status(
            long calls,
            long logBytes,
            long writtenBytes,
            long checkpoint,
            long checkpointBytes,
            long checkpointCalls,
            String obstacle,
            String unreplayable)
            implements Report {
        /** A record's own {@code equals} is linked at its first call, which would cost every job tens of milliseconds. */
        boolean differsFrom(Status other) {
            return calls != other.calls
                    || writtenBytes != other.writtenBytes
                    || checkpoint != other.checkpoint
                    || !obstacle.equals(other.obstacle)
                    || !unreplayable.equals(other.unreplayable);
        }
    }

    /** The process has flushed its output, and prints nothing until it is answered. */
    sealed interface AboutOutput extends Report {}

    /** The set-up ends, and there is no checkpoint to jump to. {@code Granted}. */
    record SetUpEnded() implements AboutOutput {}

    /** Asks for all whole lines so far to be shown. {@code OutputMark}. See {@link Supervisor#markOutput}. */
    record MarkOutput(long[] oldest) implements AboutOutput {}

    /** The program jumps to where an earlier process was given this mark. {@code Granted}. */
    record ResumeOutput(long[] mark) implements AboutOutput {}
}
