package vmpi.coordinator;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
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

/** Follows the ranks' reports and deaths, and decides whether to restart a rank, restart the whole job, or end it. */
final class JobLifecycle {
    private final NameService names;
    private final Processes processes;
    private final JobOutput output;
    private final Consumer<String> user;
    private final Consumer<List<Long>> onJobRestarted;
    private final IntPredicate isRetired;
    private final Timer timer;
    private final JobState state;
    private final List<RankState> ranks;
    private final DeadlockDetector deadlocks;
    private final RecoveryReports reports;

    private @Nullable RecoveryRules recovery;
    private @Nullable JobRestarts restarts;

    /** When every rank is about to start afresh, {@code onJobRestarted} gets each one's calls so far; none for the top. */
    JobLifecycle(
            JobState state,
            NameService names,
            Processes processes,
            JobOutput output,
            Consumer<String> user,
            Consumer<List<Long>> onJobRestarted,
            IntPredicate isRetired,
            Timer timer) {
        this.state = state;
        this.ranks = state.ranks;
        this.isRetired = isRetired;
        this.names = names;
        this.processes = processes;
        this.output = output;
        this.user = user;
        this.onJobRestarted = onJobRestarted;
        this.timer = timer;
        this.deadlocks = new DeadlockDetector(ranks, processes);
        this.reports = new RecoveryReports(output, user);
    }

    /** From now on a crash is recovered from these logs. */
    void protect(Logs logs, RecoveryPolicy policy) {
        recovery = new RecoveryRules(logs, policy, ranks);
        restarts = new JobRestarts(state, recovery, user, timer, this::onRewound, this::start);
        state.protect();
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
        requireNonNull(restarts).resume(unknownPeers);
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
            state.warn(warning.text());
        } else if (state.isRunning()) {
            onReportWhileRunning(rank, report);
        }
    }

    /** A process has printed something else than its predecessors. {@code how} completes "rank 3 ...". */
    void onOutputDiffers(int peer, String how) {
        if (state.isRunning()) {
            RankState rank = ranks.get(peer);
            state.blame(rank);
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
        if (state.isRunning()) {
            reports.advance(timer.nowNs());
        }
    }

    /** The peer's JVM is gone; a script around it may not be. */
    void onDisconnected(int peer) {
        if (ranks.get(peer).exiting == null && state.isRunning()) {
            state.stop(ranks.get(peer));
        }
    }

    /** Nothing is left of the peer's process, and all its reports and output have been taken. */
    void onEnded(int peer, int exitStatus) {
        RankState rank = ranks.get(peer);
        rank.running = false;
        if (state.isRestarting()) {
            requireNonNull(restarts).restartOnceAllAreDead();
        } else if (state.isRunning()) {
            boolean isCrash = rank.noteEnd(exitStatus, recovery != null);
            if (isCrash) {
                onCrashed(rank, exitStatus);
            } else {
                onExited(rank, exitStatus);
            }
        }
    }

    /** Treats a rank that {@link JobState#hasFinished} as one that has crashed. {@code cause} completes "rank 3 ...". */
    void runAgain(int peer, String cause) {
        if (state.hasFinished(peer)) {
            ranks.get(peer).killedFor = cause;
            onCrashed(ranks.get(peer), Processes.KILLED);
        }
    }

    /** The connection between two processes has broken, {@code breaks} times in all, and neither has been replaced. */
    void onConnectionBroken(int one, int other, int breaks, String reason) {
        String text = "the connection between " + ranks.get(one) + " and " + ranks.get(other) + " has broken (" + reason
                + ")";
        boolean matters = !ranks.get(one).isDoneWithMpi() && !ranks.get(other).isDoneWithMpi();
        if (!state.isRunning() || (recovery == null && !matters)) {
            return;
        }
        if (recovery == null) {
            state.cancel(
                    1, text + ", which ends the job. With -Dmpi.vprotocol=pessimist it would have been made anew.");
        } else if (matters && recovery.hasGivenUp()) {
            fallBack(text + ", and a rank has stopped logging.", 1);
        } else {
            if (matters) {
                state.warn(text + "; making it anew.");
            }
            processes.broadcast(new Notice.Severed(one, other, breaks, names.sever()));
        }
    }

    private void onReportWhileRunning(RankState rank, Report report) {
        if (report instanceof Report.Initialized && recovery != null && !rank.isProtected) {
            state.cancel(
                    1, rank + " has no logging protocol, and other ranks have. Give mpi.vprotocol to mpirun itself.");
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
            state.suspend(refusal.text());
        } else if (report instanceof Report.Abort abort) {
            onFailed(rank, abort.status(), abort.text());
        } else if (report instanceof Report.Stalled stall) {
            deadlocks.onStalled(rank.peer, stall).ifPresent(this::onDeadlock);
        }
    }

    /** A replay waits only for messages that a lost host's ranks have yet to send again. */
    private void onDeadlock(String report) {
        if (state.anyRecovering()) {
            fallBack("a replay waits for a message that no rank sends, so one has diverged from its log.", 1);
        } else {
            state.cancel(1, report);
        }
    }

    private void releaseOnceAllHaveInitialized() {
        for (RankState rank : ranks) {
            if (!rank.everInitialized && !rank.running && state.isRunning()) {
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
            state.cancel(1, rank + " has ended without calling MPI.Init, which the other ranks have called.");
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
        if (!state.anyRecovering()) {
            processes.broadcast(new Notice.AllCaughtUp());
        }
    }

    private void onUnprotect(RankState rank, Report.Unprotect request) {
        boolean restoring = requireNonNull(recovery).failsToRestore(rank);
        if (restoring || state.anyRecovering() || (rank.everInitialized && request.appliedEpoch() != names.epoch())) {
            fallBack(request.warning().lines().findFirst().orElse("") + " A recovery still needs that log.", 1);
        } else {
            rank.unprotected = true;
            requireNonNull(recovery).giveUp(rank + " had stopped logging");
            state.warn(request.warning());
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
        state.blame(rank);
        if (rank.recovering && rank.calls > 0) {
            fallBack(
                    rank + " diverged from its log, by ending where it had gone on: " + text + "\nLikely causes: a "
                            + "file or other input that has changed; threads that share state; a changed program.",
                    1);
        } else {
            state.fail(exitStatus, text);
        }
    }

    private void onCrashed(RankState rank, int exitStatus) {
        String death = rank.describeDeath(exitStatus);
        int code = exitStatus == 0 ? 1 : exitStatus;
        state.blame(rank);
        if (recovery == null) {
            state.cancel(
                    code, death + ", which ends the job. With -Dmpi.vprotocol=pessimist it would have been restarted.");
            return;
        }
        Optional<String> obstacle = recovery.obstacle(rank);
        if (obstacle.isPresent()) {
            fallBack(death + ", and cannot recover by itself: " + obstacle.get() + ".", code);
        } else if (recovery.beginRestart(rank, timer.nowNs())) {
            user.accept(death + "; restarting it.");
            state.raiseIncarnation(rank);
            processes.broadcast(new Notice.Restarted(rank.peer, names.incarnation(rank.peer), names.epoch()));
            launch(rank);
        } else if (!rank.connected && rank.killedFor == null && code < 128) {
            state.suspend(
                    Surroundings.explain(rank + " cannot go on: its JVM does not start, and ends with status " + code));
        } else {
            state.cancel(
                    code,
                    death + ", after " + rank.restartsWithoutProgress + " restarts that made no progress. "
                            + "Remove the cause, or raise --max-restarts.");
        }
    }

    private void fallBack(String reason, int exitStatus) {
        requireNonNull(restarts).fallBack(reason, exitStatus);
    }

    private void onRewound(boolean fromCheckpoints) {
        output.onJobRestarted(fromCheckpoints);
        onJobRestarted.accept(fromCheckpoints ? requireNonNull(recovery).calls() : List.of());
        ranks.forEach(rank -> reports.forget(rank.peer));
        ranks.replaceAll(rank -> rank.successor(isRetired.test(rank.peer)));
    }

    private void launch(RankState rank) {
        rank.launched(timer.nowNs());
        reports.forget(rank.peer);
        deadlocks.onChanged(rank.peer);
        processes.launchSoon(rank.peer);
    }
}
