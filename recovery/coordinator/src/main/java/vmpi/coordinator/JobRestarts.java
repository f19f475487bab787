package vmpi.coordinator;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import vmpi.timer.Timer;
import vmpi.vprotocol.undo.CannotUndoException;

/** Starts all ranks of a protected job again: to resume it, or because one cannot recover by itself. */
final class JobRestarts {
    private final JobState state;
    private final List<RankState> ranks;
    private final RecoveryRules recovery;
    private final Consumer<String> user;
    private final Timer timer;
    private final Consumer<Boolean> onRewound;
    private final Runnable start;

    /** {@code onRewound} is told whether the logs have gone back to checkpoints or to the top, and gives each rank a fresh state. */
    JobRestarts(
            JobState state,
            RecoveryRules recovery,
            Consumer<String> user,
            Timer timer,
            Consumer<Boolean> onRewound,
            Runnable start) {
        this.state = state;
        this.ranks = state.ranks;
        this.recovery = recovery;
        this.user = user;
        this.timer = timer;
        this.onRewound = onRewound;
        this.start = start;
    }

    /** See {@link Controller#resume}. */
    void resume(OptionalInt unknownPeers) {
        if (recovery.needsReserve()) {
            user.accept("the ranks' logs are gone with their hosts, so the job goes on from what it had gathered.");
            try {
                restart(recovery.rewind(), "");
            } catch (CannotUndoException e) {
                state.suspend(String.valueOf(e.getMessage()));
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
                state.raiseIncarnation(rank);
            }
        }
        start.run();
    }

    /** A rank cannot recover by itself, so the whole job restarts, or stops if the user wants that. */
    void fallBack(String reason, int exitStatus) {
        if (!recovery.restartsJob()) {
            state.cancel(exitStatus, reason + "\nThe job stops, as mpi.recovery.fallback=stop asks.");
            return;
        }
        user.accept(reason);
        state.beginRestart();
        restartOnceAllAreDead();
    }

    void restartOnceAllAreDead() {
        if (state.hasProcesses()) {
            return;
        }
        try {
            if (recovery.countJobRestart()) {
                Optional<String> reason = recovery.whyNotCheckpoints();
                boolean fromCheckpoints = recovery.rewind();
                reason.filter(why -> !fromCheckpoints)
                        .ifPresent(why -> user.accept("the job cannot go back to checkpoints: " + why + "."));
                restart(fromCheckpoints, " (mpi.recovery.fallback=restart)");
            } else {
                state.cancel(
                        1,
                        "the whole job has been restarted too often without progress. Remove the cause, or raise --max-restarts.");
            }
        } catch (CannotUndoException e) {
            state.suspend(String.valueOf(e.getMessage()));
        }
    }

    private void restart(boolean fromCheckpoints, String remark) {
        user.accept(
                "restarting the whole job from " + (fromCheckpoints ? "its checkpoints" : "the top") + remark + ".");
        onRewound.accept(fromCheckpoints);
        ranks.forEach(rank -> rank.rewound = true);
        ranks.forEach(state::raiseIncarnation);
        state.endRestart();
        start.run();
    }
}
