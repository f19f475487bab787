package vmpi.coordinator;

import org.jspecify.annotations.Nullable;
import vmpi.control.Report;

/** What {@link JobLifecycle} knows about one rank. */
final class RankState {
    final int peer;

    /** About the current process. */
    boolean running;

    boolean connected;
    boolean isProtected;
    boolean finalized;

    /** Its program has ended, and may do so without {@code Finalize}. */
    boolean leaving;

    Report.@Nullable Exiting exiting;
    long launchedNs;

    /** Why {@code mpirun} itself has killed it, such as "was killed by --chaos". */
    @Nullable
    String killedFor;

    /** About the rank, since the whole job last started. */
    boolean everConnected;

    boolean everInitialized;
    boolean awaitsOthers;

    /** It has been allowed to go on without its log, which it may never have made. */
    boolean unprotected;

    /** It has died, and no replacement has caught up yet. */
    boolean recovering;

    /** The whole job has been restarted, and no process of this rank has gone live since. */
    boolean rewound;

    boolean diedWhileExiting;
    long diedNs;
    long calls;
    long progress;
    int restartsWithoutProgress;

    /** It never runs again: it was spawned before the whole job was restarted, or is not the rank of an offline replay. */
    boolean retired;

    RankState(int peer) {
        this.peer = peer;
    }

    /** The state with which this rank begins when the whole job starts afresh. */
    RankState successor(boolean retired) {
        RankState next = new RankState(peer);
        next.retired = retired;
        next.finalized = retired;
        next.everInitialized = retired;
        return next;
    }

    boolean isDoneWithMpi() {
        return finalized || leaving;
    }

    void launched(long nowNs) {
        running = true;
        connected = false;
        leaving = false;
        finalized = false;
        awaitsOthers = false;
        exiting = null;
        killedFor = null;
        launchedNs = nowNs;
    }

    @Override
    public String toString() {
        return "rank " + peer;
    }
}
