package vmpi.coordinator;

import org.jspecify.annotations.Nullable;
import vmpi.control.Report;

/** What the coordinator knows about one rank. */
final class Member {
    final int peer;

    /** About the current process. */
    boolean running;

    boolean greeted;
    boolean logs;
    boolean finalized;
    Report.@Nullable Exiting exiting;
    long launchedNs;

    /** Why {@code mpirun} itself has killed it, such as "was killed by --chaos". */
    @Nullable
    String killedFor;

    /** About the rank, since the whole job last started. */
    boolean everGreeted;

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

    /** It was spawned before the whole job was restarted, and never runs again. */
    boolean retired;

    Member(int peer) {
        this.peer = peer;
    }

    /** The member that takes this one's place when the whole job is restarted. */
    Member successor(boolean spawned) {
        Member next = new Member(peer);
        next.retired = spawned;
        next.finalized = spawned;
        next.everInitialized = spawned;
        return next;
    }

    void launched(long nowNs) {
        running = true;
        greeted = false;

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
