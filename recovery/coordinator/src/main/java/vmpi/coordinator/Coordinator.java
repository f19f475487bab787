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
import org.jspecify.annotations.Nullable;
import vmpi.control.Notice;
import vmpi.control.Report;
import vmpi.error.Surroundings;
import vmpi.name.NameService;
import vmpi.timer.Timer;
import vmpi.vprotocol.job.Logs;
import vmpi.vprotocol.undo.CannotUndoException;

/** Follows the ranks' reports and deaths, and keeps the job going or ends it. One thread calls it. */
public final class Coordinator {
    private enum Phase {
        RUNNING,
        /** Every rank is being killed, to start again. */
        RESTARTING,
        ENDING
    }

    private static final int KILLED = 128 + 9;

    private final NameService names;
    private final Effects effects;
    private final Timer timer;
    private final List<Member> members = new ArrayList<>();
    private final DeadlockDetector deadlocks;
    private final RecoveryReports comebacks;
    private final Set<String> warnings = new HashSet<>();
    private Phase phase = Phase.RUNNING;
    private int status;
    private int culprit;
    private boolean suspended;
    private @Nullable Recovery recovery;

    public Coordinator(NameService names, Effects effects, Timer timer) {
        this.names = names;
        this.effects = effects;
        this.timer = timer;
        this.deadlocks = new DeadlockDetector(members, effects);
        this.comebacks = new RecoveryReports(effects);
        for (int peer = 0; peer < names.size(); peer++) {
            members.add(new Member(peer));
        }
    }

    /** From now on a crash is recovered from these logs. */
    public void protect(Logs logs, RecoveryPolicy policy) {
        recovery = new Recovery(logs, policy, members);
    }

    public void start() {
        members.stream().filter(member -> !member.retired).forEach(this::launch);
    }

    /** The job has published a name, or has spawned so that it has had this many peers. Starts those that are new. */
    public void onDynamic(int peers) {
        if (recovery != null) {
            recovery.onDynamic(peers);
        }
        if (members.size() < names.size()) {
            broadcast(new Notice.Grown(names.size()));
        }
        for (int peer = members.size(); peer < names.size(); peer++) {
            members.add(new Member(peer));
            launch(members.get(peer));
        }
    }

    /** Starts a protected job whose earlier processes have all died. */
    public void resume() {
        Optional<String> obstacle = requireNonNull(recovery).obstacleToResume();
        if (obstacle.isPresent()) {
            fallBack("the job cannot be replayed: " + obstacle.get() + ".", 1);
            return;
        }
        for (Member member : members) {
            recovery.beginResume(member, timer.nowNs());
            reincarnate(member);
        }
        start();
    }

    public boolean anyRecovering() {
        return members.stream().anyMatch(member -> member.recovering);
    }

    public boolean isRunning() {
        return phase == Phase.RUNNING;
    }

    /** Whether the job runs with no rank condemned or recovering. */
    boolean isUndisturbed() {
        return isRunning()
                && members.stream()
                        .noneMatch(member -> member.recovering || (member.running && member.killedFor != null));
    }

    /** Whether a process of this peer is running, and has not been condemned. */
    public boolean isAlive(int peer) {
        return isRunning() && members.get(peer).running && members.get(peer).killedFor == null;
    }

    /** The job's exit status, once every process has ended. */
    public OptionalInt outcome() {
        return members.stream().anyMatch(member -> member.running) ? OptionalInt.empty() : OptionalInt.of(status);
    }

    /** The rank whose end has failed the job; 0 if there is none. */
    public int culprit() {
        return culprit;
    }

    /** A JVM of this peer has connected. A script may run several, one after another. */
    public void onGreeted(int peer, boolean logs) {
        Member member = members.get(peer);
        member.logs = logs;
        member.greeted = true;
        member.everGreeted = true;
        member.exiting = null;
    }

    public void onReport(int peer, Report report) {
        Member member = members.get(peer);
        if (report instanceof Report.Exiting exiting) {
            member.exiting = exiting;
        } else if (report instanceof Report.Warning warning) {
            warn(warning.text());
        } else if (phase == Phase.RUNNING) {
            onReportWhileRunning(member, report);
        }
    }

    /** A process has printed something else than its predecessors. {@code how} completes "rank 3 ...". */
    public void onOutputDiffers(int peer, String how) {
        if (phase == Phase.RUNNING) {
            Member member = members.get(peer);
            culprit = peer;
            // It says nothing against the checkpoints that the same line differs in another process.
            requireNonNull(recovery).onReplayFailed(member, how + names.incarnation(peer));
            fallBack(
                    member + " " + how
                            + "\nLikely causes: it prints something that is not replayed, such as the answer of a socket or a child process, "
                            + "which may go to standard error instead; threads that share state or print at once.",
                    1);
        }
    }

    /** Call it after output has been taken, and now and then. */
    public void advance() {
        if (phase == Phase.RUNNING) {
            comebacks.advance(timer.nowNs());
        }
    }

    /** The peer's JVM is gone; a script around it may not be. */
    public void onDisconnected(int peer) {
        if (members.get(peer).exiting == null && phase == Phase.RUNNING) {
            stop(members.get(peer));
        }
    }

    /** Nothing is left of the peer's process, and all its reports and output have been taken. */
    public void onEnded(int peer, int exitStatus) {
        Member member = members.get(peer);
        member.running = false;
        if (phase == Phase.RESTARTING) {
            restartJobOnceAllAreDead();
        } else if (phase == Phase.RUNNING) {
            if (isCrash(member, exitStatus)) {
                onCrashed(member, exitStatus);
            } else {
                onExited(member, exitStatus);
            }
        }
    }

    /** Kills a rank, which counts as a crash. {@code cause} completes "rank 3 ...". */
    public void kill(int peer, String cause) {
        if (isAlive(peer)) {
            members.get(peer).killedFor = cause;
            effects.kill(peer);
        }
    }

    /** The connection between two processes has broken for the given time, and neither has been replaced. */
    void onSevered(int one, int other, int breaks, String reason) {
        String text = "the connection between " + members.get(one) + " and " + members.get(other) + " has broken ("
                + reason + ")";
        boolean matters = !members.get(one).finalized && !members.get(other).finalized;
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
            broadcast(new Notice.Severed(one, other, breaks, names.sever()));
        }
    }

    /** Ends the job at once, for a reason that is not the program's. */
    public void cancel(int exitStatus, String text) {
        end(exitStatus, text, this::stop);
    }

    /** Ends the job for a cause that the user can remove, and then resume it. */
    public void suspend(String text) {
        suspend(1, text);
    }

    public void suspend(int exitStatus, String text) {
        suspended |= phase != Phase.ENDING;
        cancel(exitStatus, text);
    }

    public boolean isSuspended() {
        return suspended;
    }

    public void warn(String text) {
        if (warnings.add(text)) {
            effects.tell(text);
        }
    }

    private void onReportWhileRunning(Member member, Report report) {
        if (report instanceof Report.Initialized && recovery != null && !member.logs) {
            cancel(1, member + " has no logging protocol, and other ranks have. Give mpi.vprotocol to mpirun itself.");
        } else if (report instanceof Report.Initialized) {
            member.everInitialized = true;
            member.awaitsOthers = true;
            releaseOnceAllHaveInitialized();
        } else if (report instanceof Report.Finalized) {
            member.finalized = true;
            deadlocks.onChanged(member.peer);
        } else if (report instanceof Report.CaughtUp caughtUp) {
            onCaughtUp(member, caughtUp);
        } else if (report instanceof Report.Passed) {
            comebacks.onPast(member.peer, timer.nowNs());
        } else if (report instanceof Report.Unprotect request) {
            onUnprotect(member, request);
        } else if (report instanceof Report.ReplayFailed failure) {
            requireNonNull(recovery).onReplayFailed(member, failure.text());
            fallBack(failure.text(), 1);
        } else if (report instanceof Report.Refusal refusal) {
            suspend(refusal.text());
        } else if (report instanceof Report.Abort abort) {
            onFailed(member, abort.status(), abort.text());
        } else if (report instanceof Report.Stalled stall) {
            deadlocks.onStalled(member.peer, stall).ifPresent(text -> cancel(1, text));
        }
    }

    private void releaseOnceAllHaveInitialized() {
        for (Member member : members) {
            if (!member.everInitialized && !member.running && phase == Phase.RUNNING) {
                onMissing(member);
            }
        }
        if (members.stream().allMatch(member -> member.everInitialized)) {
            for (Member member : members) {
                if (member.awaitsOthers) {
                    member.awaitsOthers = false;
                    effects.notify(member.peer, new Notice.Granted());
                }
            }
        }
    }

    /** A script may have turned a kill into status 0, before its JVM had connected. */
    private void onMissing(Member member) {
        if (recovery != null && !member.everGreeted) {
            onCrashed(member, 0);
        } else {
            cancel(1, member + " has ended without calling MPI.Init, which the other ranks have called.");
        }
    }

    private void onCaughtUp(Member member, Report.CaughtUp report) {
        member.rewound = false;
        if (member.recovering) {
            comebacks.onCaughtUp(member, report, timer.nowNs());
            stopRecovering(member);
        }
    }

    private void stopRecovering(Member member) {
        member.recovering = false;
        if (!anyRecovering()) {
            broadcast(new Notice.AllCaughtUp());
        }
    }

    private void onUnprotect(Member member, Report.Unprotect request) {
        boolean restoring = requireNonNull(recovery).failsToRestore(member);
        if (restoring || anyRecovering() || (member.everInitialized && request.appliedEpoch() != names.epoch())) {
            fallBack(request.warning().lines().findFirst().orElse("") + " A recovery still needs that log.", 1);
        } else {
            member.unprotected = true;
            requireNonNull(recovery).giveUp(member + " had stopped logging");
            warn(request.warning());
            effects.notify(member.peer, new Notice.Granted());
        }
    }

    private boolean isCrash(Member member, int exitStatus) {
        Report.Exiting exiting = member.exiting;
        if (exiting == null) {
            return member.everGreeted || member.recovering || exitStatus > 128 || member.killedFor != null;
        }
        // A kill in the JVM's last moment. If the replacement ends in the same way, it is the program's own status.
        boolean killed = recovery != null && exitStatus == KILLED && exiting.status() == Report.Exiting.UNKNOWN;
        boolean crash = killed && (!member.diedWhileExiting || member.killedFor != null);
        member.diedWhileExiting = killed;
        return crash;
    }

    private void onExited(Member member, int exitStatus) {
        Report.Exiting exiting = Objects.requireNonNullElse(member.exiting, new Report.Exiting(exitStatus, "exited"));
        boolean known = exiting.status() != Report.Exiting.UNKNOWN && (exiting.status() != 0 || exitStatus == KILLED);
        int code = known ? exiting.status() & 0xFF : exitStatus;
        if (code != 0) {
            onFailed(member, code, member + " " + exiting.how() + ", which ends the job with status " + code + ".");
        } else if (!member.finalized && (member.everInitialized || member.calls > 0)) {
            onFailed(member, 1, member + " " + exiting.how() + " without calling MPI.Finalize.");
        } else {
            effects.finishOutput(member.peer)
                    .ifPresentOrElse(how -> onOutputDiffers(member.peer, how), () -> onFinished(member));
        }
    }

    private void onFinished(Member member) {
        comebacks.onPast(member.peer, timer.nowNs());
        if (members.stream().anyMatch(other -> other.everInitialized)) {
            releaseOnceAllHaveInitialized();
        } else if (member.recovering) {
            stopRecovering(member);
        }
    }

    private void onFailed(Member member, int exitStatus, String text) {
        culprit = member.peer;
        if (member.recovering && member.calls > 0) {
            fallBack(
                    member + " diverged from its log, by ending where it had gone on: " + text + "\nLikely causes: a "
                            + "file or other input that has changed; threads that share state; a changed program.",
                    1);
        } else {
            end(exitStatus, text, other -> effects.terminate(other.peer));
        }
    }

    private void onCrashed(Member member, int exitStatus) {
        String death = member + " " + Objects.requireNonNullElse(member.killedFor, describeDeath(exitStatus));
        int code = exitStatus == 0 ? 1 : exitStatus;
        culprit = member.peer;
        if (recovery == null) {
            cancel(code, death + ", which ends the job. With -Dmpi.vprotocol=pessimist it would have been restarted.");
            return;
        }
        Optional<String> obstacle = recovery.obstacle(member);
        if (obstacle.isPresent()) {
            fallBack(death + ", and cannot be replayed alone: " + obstacle.get() + ".", code);
        } else if (recovery.begin(member, timer.nowNs())) {
            effects.tell(death + "; restarting it.");
            reincarnate(member);
            broadcast(new Notice.Restarted(member.peer, names.incarnation(member.peer), names.epoch()));
            launch(member);
        } else if (!member.greeted && member.killedFor == null && code < 128) {
            suspend(Surroundings.explain(
                    member + " cannot go on: its JVM does not start, and ends with status " + code));
        } else {
            cancel(
                    code,
                    death + ", after " + member.restartsWithoutProgress + " restarts that made no progress. "
                            + "Remove the cause, or raise --max-restarts.");
        }
    }

    private void fallBack(String reason, int exitStatus) {
        if (!requireNonNull(recovery).restartsJob()) {
            cancel(exitStatus, reason + "\nThe job stops, as mpi.recovery.fallback=stop asks.");
            return;
        }
        effects.tell(reason);
        phase = Phase.RESTARTING;
        members.stream().filter(member -> member.running).forEach(this::stop);
        restartJobOnceAllAreDead();
    }

    private void restartJobOnceAllAreDead() {
        if (members.stream().anyMatch(member -> member.running)) {
            return;
        }
        try {
            restartJob(requireNonNull(recovery).rewind());
        } catch (CannotUndoException e) {
            suspend(String.valueOf(e.getMessage()));
        }
    }

    private void restartJob(Optional<String> start) {
        if (start.isEmpty()) {
            cancel(
                    1,
                    "the whole job has been restarted too often without progress. Remove the cause, or raise --max-restarts.");
            return;
        }
        effects.tell("restarting the whole job " + start.get() + " (mpi.recovery.fallback=restart).");
        effects.onJobRestarted(start.get().contains("checkpoints"));
        members.forEach(member -> comebacks.forget(member.peer));
        members.replaceAll(member -> member.successor(names.name(member.peer).job() > 0));
        members.forEach(member -> member.rewound = true);
        members.forEach(this::reincarnate);
        phase = Phase.RUNNING;
        start();
    }

    private void end(int exitStatus, String text, Consumer<Member> stopper) {
        if (phase != Phase.ENDING) {
            phase = Phase.ENDING;
            status = exitStatus;
            effects.tell(text);
            members.stream().filter(member -> member.running).forEach(stopper);
        }
    }

    /** A protected rank has no last wishes: all that it has done is in its logs. */
    private void stop(Member member) {
        if (recovery == null) {
            effects.terminate(member.peer);
        } else {
            effects.kill(member.peer);
        }
    }

    private void reincarnate(Member member) {
        names.raise(member.peer, names.incarnation(member.peer) + 1);
    }

    private void launch(Member member) {
        member.launched(timer.nowNs());
        comebacks.forget(member.peer);
        deadlocks.onChanged(member.peer);
        effects.launch(member.peer);
    }

    private void broadcast(Notice notice) {
        members.forEach(member -> effects.notify(member.peer, notice));
    }

    private static String describeDeath(int exitStatus) {
        return exitStatus > 128 ? "died of signal " + (exitStatus - 128) : "died, with status " + exitStatus;
    }
}
