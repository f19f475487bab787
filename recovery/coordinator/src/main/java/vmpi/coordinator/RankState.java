package vmpi.coordinator;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import vmpi.control.Report;

/** What {@link JobState} knows about one rank. */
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

    /** Takes the status of its process, and returns whether that has crashed. Otherwise its program has ended it. */
    boolean noteEnd(int exitStatus, boolean isRestartable) {
        if (exiting == null) {
            return everConnected || recovering || exitStatus > 128 || killedFor != null;
        }
        // The JVM may have been killed while it was exiting. If its replacement ends in the same way, 137 is the
        // program's own status.
        boolean killed = isRestartable && exitStatus == Processes.KILLED && exiting.status() == Report.Exiting.UNKNOWN;
        boolean crash = killed && (!diedWhileExiting || killedFor != null);
        diedWhileExiting = killed;
        return crash;
    }

    /** The status that its program has asked for, which a script or a late kill may have changed into that of its process. */
    int programStatus(int exitStatus) {
        int asked = exiting == null ? exitStatus : exiting.status();
        boolean known = asked != Report.Exiting.UNKNOWN && (asked != 0 || exitStatus == Processes.KILLED);
        return known ? asked & 0xFF : exitStatus;
    }

    String describeDeath(int exitStatus) {
        String death = exitStatus > 128 ? "died of signal " + (exitStatus - 128) : "died, with status " + exitStatus;
        return this + " " + Objects.requireNonNullElse(killedFor, death);
    }
}
