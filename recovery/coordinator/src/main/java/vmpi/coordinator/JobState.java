package vmpi.coordinator;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import vmpi.name.NameService;

/** Where a job and its ranks stand, and the ways to kill a rank or end the job. {@link JobLifecycle} draws the consequences. */
final class JobState {
    private enum Phase {
        RUNNING,
        /** Every rank is being killed, to start again. */
        RESTARTING,
        ENDING
    }

    /** By peer. */
    final List<RankState> ranks = new ArrayList<>();

    private final NameService names;
    private final Processes processes;
    private final Consumer<String> user;
    private final Set<String> warnings = new HashSet<>();
    private Phase phase = Phase.RUNNING;
    private int status;
    private int failedRank;
    private boolean suspended;
    private boolean isProtected;

    JobState(NameService names, Processes processes, Consumer<String> user) {
        this.names = names;
        this.processes = processes;
        this.user = user;
        for (int peer = 0; peer < names.size(); peer++) {
            ranks.add(new RankState(peer));
        }
    }

    void protect() {
        isProtected = true;
    }

    /** Kills every rank, so that all can start again. */
    void beginRestart() {
        phase = Phase.RESTARTING;
        ranks.stream().filter(rank -> rank.running).forEach(this::stop);
    }

    void endRestart() {
        phase = Phase.RUNNING;
    }

    boolean isRestarting() {
        return phase == Phase.RESTARTING;
    }

    boolean hasProcesses() {
        return ranks.stream().anyMatch(rank -> rank.running);
    }

    /** If the job fails now, it is because of this rank. */
    void blame(RankState rank) {
        failedRank = rank.peer;
    }

    boolean anyRecovering() {
        return ranks.stream().anyMatch(rank -> rank.recovering);
    }

    boolean isRunning() {
        return phase == Phase.RUNNING;
    }

    /** Whether the job runs with no rank being killed or recovering. */
    boolean isUndisturbed() {
        return isRunning()
                && ranks.stream().noneMatch(rank -> rank.recovering || (rank.running && rank.killedFor != null));
    }

    /** Whether the job is undisturbed, and these are all its ranks. */
    boolean runsOnly(Set<Integer> peers) {
        return isUndisturbed() && ranks.stream().allMatch(rank -> rank.retired || peers.contains(rank.peer));
    }

    /** Whether a process of this peer is running, and is not being killed. */
    boolean isAlive(int peer) {
        return isRunning() && ranks.get(peer).running && ranks.get(peer).killedFor == null;
    }

    /** Whether a process of the rank runs, or is about to. */
    boolean hasProcess(int peer) {
        return ranks.get(peer).running;
    }

    /** Whether the rank's process has ended before its program did. */
    boolean wasKilled(int peer) {
        return ranks.get(peer).exiting == null;
    }

    /** Whether the rank has run to its end, in a job that goes on. */
    boolean hasFinished(int peer) {
        RankState rank = ranks.get(peer);
        return isRunning() && !rank.running && !rank.retired && rank.everInitialized;
    }

    /** The job's exit status, once every process has ended. */
    OptionalInt status() {
        return hasProcesses() ? OptionalInt.empty() : OptionalInt.of(status);
    }

    /** The rank whose end has failed the job; 0 if there is none. */
    int failedRank() {
        return failedRank;
    }

    /** Kills a rank, which counts as a crash. {@code cause} completes "rank 3 ...". */
    void kill(int peer, String cause) {
        if (isAlive(peer)) {
            ranks.get(peer).killedFor = cause;
            processes.kill(peer);
        }
    }

    /** Ends the job, for a reason that is not the program's. */
    void cancel(int exitStatus, String text) {
        end(exitStatus, text, this::stop);
    }

    /** As {@link #cancel}, but no rank gets to run its shutdown hooks, even in a job without protection. */
    void endAtOnce(int exitStatus, String text) {
        end(exitStatus, text, rank -> processes.kill(rank.peer));
    }

    /** As {@link #cancel}, for a failure of the program's. The other ranks run their shutdown hooks. */
    void fail(int exitStatus, String text) {
        end(exitStatus, text, rank -> processes.terminate(rank.peer));
    }

    /** Ends the job for a cause that the user can remove, and then resume it. */
    void suspend(String text) {
        suspend(1, text);
    }

    void suspend(int exitStatus, String text) {
        suspended |= phase != Phase.ENDING;
        cancel(exitStatus, text);
    }

    boolean isSuspended() {
        return suspended;
    }

    void warn(String text) {
        if (warnings.add(text)) {
            user.accept(text);
        }
    }

    /** A protected rank is killed without running its shutdown hooks: everything it has done is in its logs. */
    void stop(RankState rank) {
        if (!isProtected) {
            processes.terminate(rank.peer);
        } else {
            processes.kill(rank.peer);
        }
    }

    void raiseIncarnation(RankState rank) {
        names.raise(rank.peer, names.incarnation(rank.peer) + 1);
    }

    private void end(int exitStatus, String text, Consumer<RankState> stopper) {
        if (phase != Phase.ENDING) {
            phase = Phase.ENDING;
            status = exitStatus;
            user.accept(text);
            ranks.stream().filter(rank -> rank.running).forEach(stopper);
        }
    }
}
