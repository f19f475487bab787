package vmpi.control;

import java.util.Map;

/** What {@code mpirun} tells a rank. */
@SuppressWarnings("ArrayRecordComponent")
public sealed interface Notice {
    /**
     * The job as it stands.
     *
     * @param logFolder empty if the job is not protected
     * @param gatherFolder empty if it is not gathered
     */
    record Welcome(
            int peer,
            int worldSize,
            int[] incarnations,
            int epoch,
            boolean anyRecovering,
            Map<String, String> settings,
            String sharedMemory,
            String logFolder,
            String gatherFolder,
            long chaosCall,
            long heartbeatMs,
            String secret,
            int processors,
            Layout layout)
            implements Notice {}

    /** The sender has been replaced, or else is a second JVM that the rank has started. */
    record Refused(boolean replaced) implements Notice {}

    record Granted() implements Notice {}

    record OutputMark(long[] mark) implements Notice {}

    record Restarted(int peer, int incarnation, int epoch) implements Notice {}

    /** The fields of an {@link vmpi.name.Origin}. */
    record Descent(int firstPeer, int size, int program, int[] parents, long context) implements Notice {}

    /** A rank's list of class files, and the time at which this {@code mpirun} was started. */
    record Classes(String[] lines, long sinceMs) implements Notice {}

    record Exchanged(String previous) implements Notice {}

    /** The failure is empty if the processes have been started. */
    record Spawned(int firstPeer, String failure) implements Notice {}

    /** A spawn has brought the number of peers to this. */
    record Grown(int peers) implements Notice {}

    record AllCaughtUp() implements Notice {}

    /**
     * Where the peers are. It comes before the restart of any that it moves.
     *
     * @param hosts by peer, an index into {@code servers}; empty if the job has one host
     * @param servers by host, its daemon's address
     * @param copyServer the daemon that keeps the copy of the receiver's logs; empty for none
     */
    record Layout(int[] hosts, String[] servers, String copyServer) implements Notice {}

    /** Empty if that process does not listen. */
    record Address(String address) implements Notice {}

    /** Both peers are to drop their connection, and to make it anew. */
    record Severed(int one, int other, int breaks, int epoch) implements Notice {}

    /** Output is waiting, and may be shown once the copy of the rank's logs is up to date. */
    record Stabilize() implements Notice {}

    /** {@code Present}, which shows that all earlier notices have been taken in. */
    record RollCall(int call) implements Notice {}

    /** The checkpoints in the gather folder need the rank's undo log from this interval on; 0 for all of it. */
    record UndoKept(long neededFrom) implements Notice {}

    /** Asks a stalled rank to look for work once more, and to report again. */
    record Probe(int round) implements Notice {}

    /** Every rank waits, so nobody will take the messages for which a {@code Leaving} process stays on. */
    record Dismissed() implements Notice {}

    /** Asks the rank to save, and if it is blocked to say whom it waits for. Each call has a higher number. */
    record SaveCalled(int call) implements Notice {}

    /** {@code agreed} is the rank's newest checkpoint that is known to agree with the others', or 0. See {@link SaveRounds#coversAllSeen}. */
    record SaveNow(long agreed, boolean coversAllSeen, boolean forcesAll) implements Notice {}

    /** The rank's part in a round is over, and all calls so far are answered. */
    record SaveOver() implements Notice {}
}
