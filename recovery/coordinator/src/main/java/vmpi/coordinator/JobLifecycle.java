package vmpi.coordinator;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import vmpi.control.Notice;
import vmpi.control.Report;
import vmpi.error.Surroundings;
import vmpi.name.NameService;
import vmpi.output.JobOutput;
import vmpi.timer.Timer;
import vmpi.vprotocol.job.Logs;
import vmpi.vprotocol.undo.CannotUndoException;

/** Follows the ranks' reports and deaths, and decides whether to restart a rank, restart the whole job, or end it. */
final class JobLifecycle {
    private enum Phase {
        RUNNING,
        /** Every rank is being killed, to start again. */
        RESTARTING,
        ENDING
    }

    private final NameService names;
    private final Processes processes;
    private final JobOutput output;
    private final Consumer<String> user;
    private final Consumer<List<Long>> onJobRestarted;
    private final IntPredicate isRetired;
    private final Timer timer;
    private final List<RankState> ranks = new ArrayList<>();
    private final DeadlockDetector deadlocks;
    private final RecoveryReports reports;
    private final Set<String> warnings = new HashSet<>();
    private Phase phase = Phase.RUNNING;
    private int status;
    private int failedRank;
    private boolean suspended;
    private @Nullable RecoveryRules recovery;

    /** When every rank is about to start afresh, {@code onJobRestarted} gets each one's calls so far; none for the top. */
    JobLifecycle(
            NameService names,
            Processes processes,
            JobOutput output,
            Consumer<String> user,
            Consumer<List<Long>> onJobRestarted,
            IntPredicate isRetired,
            Timer timer) {
        this.isRetired = isRetired;
        this.names = names;
        this.processes = processes;
        this.output = output;
        this.user = user;
        this.onJobRestarted = onJobRestarted;
        this.timer = timer;
        this.deadlocks = new DeadlockDetector(ranks, processes);
        this.reports = new RecoveryReports(output, user);
        for (int peer = 0; peer < names.size(); peer++) {
            ranks.add(new RankState(peer));
        }
    }

    /** From now on a crash is recovered from these logs. */
    void protect(Logs logs, RecoveryPolicy policy) {
        recovery = new RecoveryRules(logs, policy, ranks);
    }

    void start() {
        ranks.stream().filter(rank -> !rank.retired).forEach(this::launch);
    }

    /** Starts one rank, as if the others had finished. */
    void startOnly(int peer) {
        ranks.replaceAll(rank -> rank.successor(rank.peer != peer));
        start();
    }

    /** Takes in the peers that have been spawned, and starts them if they are {@code fresh}. */
    void grow(boolean fresh) {
        if (recovery != null) {
            recovery.grow(names.size());
        }
        if (ranks.size() < names.size()) {
            processes.broadcast(new Notice.Grown(names.size()));
        }
        for (int peer = ranks.size(); peer < names.size(); peer++) {
            ranks.add(new RankState(peer).successor(isRetired.test(peer)));
            if (fresh) {
                launch(ranks.get(peer));
            }
        }
    }

    /** See {@link Controller#resume}. */
    void resume(OptionalInt unknownPeers) {
        if (requireNonNull(recovery).needsReserve()) {
            user.accept("the ranks' logs are gone with their hosts, so the job goes on from what it had gathered.");
            try {
                restartJob(recovery.rewind(), "");
            } catch (CannotUndoException e) {
                suspend(String.valueOf(e.getMessage()));
            }
            return;
        }
        Optional<String> obstacle = recovery.obstacleToResume(unknownPeers);
        if (obstacle.isPresent()) {
            fallBack("the job cannot be replayed: " + obstacle.get() + ".", 1);
            return;
        }
        for (RankState rank : ranks) {
            if (!rank.retired) {
                recovery.beginResume(rank, timer.nowNs());
                raiseIncarnation(rank);
            }
        }
        start();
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

    /** The job's exit status, once every process has ended. */
    OptionalInt status() {
        return ranks.stream().anyMatch(rank -> rank.running) ? OptionalInt.empty() : OptionalInt.of(status);
    }

    /** The rank whose end has failed the job; 0 if there is none. */
    int failedRank() {
        return failedRank;
    }

    /** A JVM of this peer has connected. A script may run several, one after another. */
    void onConnected(int peer, boolean isProtected) {
        RankState rank = ranks.get(peer);
        rank.isProtected = isProtected;
        rank.connected = true;
        rank.everConnected = true;
        rank.exiting = null;
    }

    void onReport(int peer, Report report) {
        RankState rank = ranks.get(peer);
        if (report instanceof Report.Exiting exiting) {
            rank.exiting = exiting;
        } else if (report instanceof Report.Warning warning) {
            warn(warning.text());
        } else if (phase == Phase.RUNNING) {
            onReportWhileRunning(rank, report);
        }
    }

    /** A process has printed something else than its predecessors. {@code how} completes "rank 3 ...". */
    void onOutputDiffers(int peer, String how) {
        if (phase == Phase.RUNNING) {
            RankState rank = ranks.get(peer);
            failedRank = peer;
            // The incarnation makes each such failure a new one: a line that differs again is no reason to distrust the
            // checkpoints.
            requireNonNull(recovery).onReplayFailed(rank, how + names.incarnation(peer));
            fallBack(
                    rank + " " + how
                            + "\nLikely causes: it prints something that is not replayed, such as the answer of a socket or a child process, "
                            + "which may go to standard error instead; threads that share state or print at once.",
                    1);
        }
    }

    /** Call it after output has been taken, and now and then. */
    void advance() {
        if (phase == Phase.RUNNING) {
            reports.advance(timer.nowNs());
        }
    }

    /** The peer's JVM is gone; a script around it may not be. */
    void onDisconnected(int peer) {
        if (ranks.get(peer).exiting == null && phase == Phase.RUNNING) {
            stop(ranks.get(peer));
        }
    }

    /** Nothing is left of the peer's process, and all its reports and output have been taken. */
    void onEnded(int peer, int exitStatus) {
        RankState rank = ranks.get(peer);
        rank.running = false;
        if (phase == Phase.RESTARTING) {
            restartJobOnceAllAreDead();
        } else if (phase == Phase.RUNNING) {
            boolean isCrash = rank.noteEnd(exitStatus, recovery != null);
            if (isCrash) {
                onCrashed(rank, exitStatus);
            } else {
                onExited(rank, exitStatus);
            }
        }
    }

    /** Kills a rank, which counts as a crash. {@code cause} completes "rank 3 ...". */
    void kill(int peer, String cause) {
        if (isAlive(peer)) {
            ranks.get(peer).killedFor = cause;
            processes.kill(peer);
        }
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

    /** Treats a rank that {@link #hasFinished} as one that has crashed. {@code cause} completes "rank 3 ...". */
    void runAgain(int peer, String cause) {
        if (hasFinished(peer)) {
            ranks.get(peer).killedFor = cause;
            onCrashed(ranks.get(peer), Processes.KILLED);
        }
    }

    /** The connection between two processes has broken, {@code breaks} times in all, and neither has been replaced. */
    void onConnectionBroken(int one, int other, int breaks, String reason) {
        String text = "the connection between " + ranks.get(one) + " and " + ranks.get(other) + " has broken (" + reason
                + ")";
        boolean matters = !ranks.get(one).isDoneWithMpi() && !ranks.get(other).isDoneWithMpi();
        if (phase != Phase.RUNNING || (recovery == null && !matters)) {
            return;
        }
        if (recovery == null) {
            cancel(1, text + ", which ends the job. With -Dmpi.vprotocol=pessimist it would have been made anew.");
        } else if (matters && recovery.hasGivenUp()) {
            fallBack(text + ", and a rank has stopped logging.", 1);
        } else {
            if (matters) {
                warn(text + "; making it anew.");
            }
            processes.broadcast(new Notice.Severed(one, other, breaks, names.sever()));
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

    private void onReportWhileRunning(RankState rank, Report report) {
        if (report instanceof Report.Initialized && recovery != null && !rank.isProtected) {
            cancel(1, rank + " has no logging protocol, and other ranks have. Give mpi.vprotocol to mpirun itself.");
        } else if (report instanceof Report.Initialized) {
            rank.everInitialized = true;
            rank.awaitsOthers = true;
            releaseOnceAllHaveInitialized();
        } else if (report instanceof Report.Finalized) {
            rank.finalized = true;
            deadlocks.onChanged(rank.peer);
        } else if (report instanceof Report.Leaving) {
            rank.leaving = true;
        } else if (report instanceof Report.CaughtUp caughtUp) {
            onCaughtUp(rank, caughtUp);
        } else if (report instanceof Report.Passed) {
            reports.onPast(rank.peer, timer.nowNs());
        } else if (report instanceof Report.Unprotect request) {
            onUnprotect(rank, request);
        } else if (report instanceof Report.ReplayFailed failure) {
            requireNonNull(recovery).onReplayFailed(rank, failure.text());
            fallBack(failure.text(), 1);
        } else if (report instanceof Report.Refusal refusal) {
            suspend(refusal.text());
        } else if (report instanceof Report.Abort abort) {
            onFailed(rank, abort.status(), abort.text());
        } else if (report instanceof Report.Stalled stall) {
            deadlocks.onStalled(rank.peer, stall).ifPresent(this::onDeadlock);
        }
    }

    /** A replay waits only for messages that a lost host's ranks have yet to send again. */
    private void onDeadlock(String report) {
        if (anyRecovering()) {
            fallBack("a replay waits for a message that no rank sends, so one has diverged from its log.", 1);
        } else {
            cancel(1, report);
        }
    }

    private void releaseOnceAllHaveInitialized() {
        for (RankState rank : ranks) {
            if (!rank.everInitialized && !rank.running && phase == Phase.RUNNING) {
                onMissing(rank);
            }
        }
        if (ranks.stream().allMatch(rank -> rank.everInitialized)) {
            for (RankState rank : ranks) {
                if (rank.awaitsOthers) {
                    rank.awaitsOthers = false;
                    processes.notify(rank.peer, new Notice.Granted());
                }
            }
        }
    }

    /** A script may have turned a kill into status 0, before its JVM had connected. */
    private void onMissing(RankState rank) {
        if (recovery != null && !rank.everConnected) {
            onCrashed(rank, 0);
        } else {
            cancel(1, rank + " has ended without calling MPI.Init, which the other ranks have called.");
        }
    }

    private void onCaughtUp(RankState rank, Report.CaughtUp report) {
        rank.rewound = false;
        if (rank.recovering) {
            reports.onCaughtUp(rank, report, timer.nowNs());
            stopRecovering(rank);
        }
    }

    private void stopRecovering(RankState rank) {
        rank.recovering = false;
        if (!anyRecovering()) {
            processes.broadcast(new Notice.AllCaughtUp());
        }
    }

    private void onUnprotect(RankState rank, Report.Unprotect request) {
        boolean restoring = requireNonNull(recovery).failsToRestore(rank);
        if (restoring || anyRecovering() || (rank.everInitialized && request.appliedEpoch() != names.epoch())) {
            fallBack(request.warning().lines().findFirst().orElse("") + " A recovery still needs that log.", 1);
        } else {
            rank.unprotected = true;
            requireNonNull(recovery).giveUp(rank + " had stopped logging");
            warn(request.warning());
            processes.notify(rank.peer, new Notice.Granted());
        }
    }

    private void onExited(RankState rank, int exitStatus) {
        Report.Exiting exiting = Objects.requireNonNullElse(rank.exiting, new Report.Exiting(exitStatus, "exited"));
        int code = rank.programStatus(exitStatus);
        if (code != 0) {
            onFailed(rank, code, rank + " " + exiting.how() + ", which ends the job with status " + code + ".");
        } else if (!rank.isDoneWithMpi() && (rank.everInitialized || rank.calls > 0)) {
            onFailed(rank, 1, rank + " " + exiting.how() + " without calling MPI.Finalize.");
        } else {
            output.onFinished(rank.peer)
                    .ifPresentOrElse(how -> onOutputDiffers(rank.peer, how), () -> onFinished(rank));
        }
    }

    private void onFinished(RankState rank) {
        if (rank.leaving) {
            rank.finalized = true;
            deadlocks.onChanged(rank.peer);
        }
        reports.onPast(rank.peer, timer.nowNs());
        if (ranks.stream().anyMatch(other -> other.everInitialized)) {
            releaseOnceAllHaveInitialized();
        } else if (rank.recovering) {
            stopRecovering(rank);
        }
    }

    private void onFailed(RankState rank, int exitStatus, String text) {
        failedRank = rank.peer;
        if (rank.recovering && rank.calls > 0) {
            fallBack(
                    rank + " diverged from its log, by ending where it had gone on: " + text + "\nLikely causes: a "
                            + "file or other input that has changed; threads that share state; a changed program.",
                    1);
        } else {
            end(exitStatus, text, other -> processes.terminate(other.peer));
        }
    }

    private void onCrashed(RankState rank, int exitStatus) {
        String death = rank.describeDeath(exitStatus);
        int code = exitStatus == 0 ? 1 : exitStatus;
        failedRank = rank.peer;
        if (recovery == null) {
            cancel(code, death + ", which ends the job. With -Dmpi.vprotocol=pessimist it would have been restarted.");
            return;
        }
        Optional<String> obstacle = recovery.obstacle(rank);
        if (obstacle.isPresent()) {
            fallBack(death + ", and cannot recover by itself: " + obstacle.get() + ".", code);
        } else if (recovery.beginRestart(rank, timer.nowNs())) {
            user.accept(death + "; restarting it.");
            raiseIncarnation(rank);
            processes.broadcast(new Notice.Restarted(rank.peer, names.incarnation(rank.peer), names.epoch()));
            launch(rank);
        } else if (!rank.connected && rank.killedFor == null && code < 128) {
            suspend(Surroundings.explain(rank + " cannot go on: its JVM does not start, and ends with status " + code));
        } else {
            cancel(
                    code,
                    death + ", after " + rank.restartsWithoutProgress + " restarts that made no progress. "
                            + "Remove the cause, or raise --max-restarts.");
        }
    }

    private void fallBack(String reason, int exitStatus) {
        if (!requireNonNull(recovery).restartsJob()) {
            cancel(exitStatus, reason + "\nThe job stops, as mpi.recovery.fallback=stop asks.");
            return;
        }
        user.accept(reason);
        phase = Phase.RESTARTING;
        ranks.stream().filter(rank -> rank.running).forEach(this::stop);
        restartJobOnceAllAreDead();
    }

    private void restartJobOnceAllAreDead() {
        if (ranks.stream().anyMatch(rank -> rank.running)) {
            return;
        }
        try {
            if (requireNonNull(recovery).countJobRestart()) {
                Optional<String> reason = recovery.whyNotCheckpoints();
                boolean fromCheckpoints = recovery.rewind();
                reason.filter(why -> !fromCheckpoints)
                        .ifPresent(why -> user.accept("the job cannot go back to checkpoints: " + why + "."));
                restartJob(fromCheckpoints, " (mpi.recovery.fallback=restart)");
            } else {
                cancel(
                        1,
                        "the whole job has been restarted too often without progress. Remove the cause, or raise --max-restarts.");
            }
        } catch (CannotUndoException e) {
            suspend(String.valueOf(e.getMessage()));
        }
    }

    private void restartJob(boolean fromCheckpoints, String remark) {
        user.accept(
                "restarting the whole job from " + (fromCheckpoints ? "its checkpoints" : "the top") + remark + ".");
        output.onJobRestarted(fromCheckpoints);
        onJobRestarted.accept(fromCheckpoints ? requireNonNull(recovery).calls() : List.of());
        ranks.forEach(rank -> reports.forget(rank.peer));
        ranks.replaceAll(rank -> rank.successor(isRetired.test(rank.peer)));
        ranks.forEach(rank -> rank.rewound = true);
        ranks.forEach(this::raiseIncarnation);
        phase = Phase.RUNNING;
        start();
    }

    private void end(int exitStatus, String text, Consumer<RankState> stopper) {
        if (phase != Phase.ENDING) {
            phase = Phase.ENDING;
            status = exitStatus;
            user.accept(text);
            ranks.stream().filter(rank -> rank.running).forEach(stopper);
        }
    }

    /** A protected rank is killed without running its shutdown hooks: everything it has done is in its logs. */
    private void stop(RankState rank) {
        if (recovery == null) {
            processes.terminate(rank.peer);
        } else {
            processes.kill(rank.peer);
        }
    }

    private void raiseIncarnation(RankState rank) {
        names.raise(rank.peer, names.incarnation(rank.peer) + 1);
    }

    private void launch(RankState rank) {
        rank.launched(timer.nowNs());
        reports.forget(rank.peer);
        deadlocks.onChanged(rank.peer);
        processes.launchSoon(rank.peer);
    }
}
