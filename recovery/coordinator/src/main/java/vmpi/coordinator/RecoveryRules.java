package vmpi.coordinator;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.job.Logs;

/** What the logs and the policy allow after a death. */
final class RecoveryRules {
    private final Logs logs;
    private final RecoveryPolicy policy;
    private final List<RankState> ranks;
    private @Nullable String givenUp;
    private boolean fromCheckpoints;
    private boolean checkpointsFail;

    private final Set<String> failures = new HashSet<>();
    private long jobProgress;
    private int jobRestartsWithoutProgress;

    RecoveryRules(Logs logs, RecoveryPolicy policy, List<RankState> ranks) {
        this.logs = logs;
        this.policy = policy;
        this.ranks = ranks;
    }

    /** No rank can be replayed from now on. The rank's ledger says so too, if it had room for one. */
    void giveUp(String reason) {
        givenUp = reason;
    }

    Optional<String> obstacle(RankState crashed) {
        return logs.obstacle(peer -> peer == crashed.peer, peer -> mustHaveLogs(peer) && givenUp == null)
                .or(() -> Optional.ofNullable(givenUp));
    }

    void grow(int peers) {
        logs.grow(peers);
    }

    /** By peer, how many calls its logs hold. */
    List<Long> calls() {
        return ranks.stream().map(rank -> logs.calls(rank.peer)).toList();
    }

    boolean hasGivenUp() {
        return givenUp != null;
    }

    boolean needsReserve() {
        return logs.needsReserve();
    }

    Optional<String> obstacleToResume(OptionalInt unknownPeers) {
        unknownPeers.ifPresent(logs::grow);
        checkpointsFail = unknownPeers.isPresent();
        return checkpointsFail
                ? Optional.of("it has spawned processes or used ports, and has no record of them")
                : logs.obstacleToResume();
    }

    /** Counts a restart of one rank, or returns false if there have been too many without progress. */
    boolean beginRestart(RankState rank, long nowNs) {
        rank.calls = logs.calls(rank.peer);
        long progress = rank.calls + logs.checkpoints(rank.peer);
        if (progress > rank.progress) {
            rank.progress = progress;
            rank.restartsWithoutProgress = 0;
        }
        if (rank.restartsWithoutProgress >= policy.maxRestarts()) {
            return false;
        }
        rank.restartsWithoutProgress++;
        rank.recovering = true;
        rank.diedNs = nowNs;
        return true;
    }

    void beginResume(RankState rank, long nowNs) {
        rank.calls = logs.calls(rank.peer);
        rank.recovering = true;
        rank.diedNs = nowNs;
    }

    /**
     * A rank that could not even get to its checkpoint after a restart of the whole job would fail there again. So would
     * one that has met the very same damage before: the logs from before the checkpoints are kept.
     */
    void onReplayFailed(RankState rank, String failure) {
        checkpointsFail = !failures.add(failure) || rank.rewound;
    }

    /** A rank that stops logging on its way to a checkpoint cannot replay its set-up, and would fail there again. */
    boolean failsToRestore(RankState unprotected) {
        checkpointsFail = unprotected.rewound && fromCheckpoints;
        return checkpointsFail;
    }

    boolean restartsJob() {
        return policy.restartsJob();
    }

    /** Counts a restart of the whole job, or returns false if there have been too many without progress. */
    boolean countJobRestart() {
        long progress =
                ranks.stream().mapToLong(rank -> logs.checkpoints(rank.peer)).sum();
        if (progress > jobProgress) {
            jobProgress = progress;
            jobRestartsWithoutProgress = 0;
        }
        return jobRestartsWithoutProgress++ < policy.maxRestarts();
    }

    /** Why a restart would go to the top, though there are checkpoints. Ask before {@link #rewind}. */
    Optional<String> whyNotCheckpoints() {
        List<RankState> without =
                ranks.stream().filter(rank -> logs.checkpoints(rank.peer) == 0).toList();
        if (without.size() == ranks.size()) {
            return Optional.empty();
        }
        if (!without.isEmpty()) {
            return Optional.of(without.get(0) + " has none");
        }
        return Optional.of(
                checkpointsFail
                        ? "a start from them has failed"
                        : "none that are whole agree with each other, and with the logs that are left");
    }

    /** Readies the logs for a restart of every rank. Returns true if that starts from checkpoints, and false if from the top. */
    boolean rewind() {
        ranks.stream().filter(rank -> rank.unprotected).forEach(rank -> logs.onUnprotected(rank.peer));
        givenUp = null;
        fromCheckpoints = logs.rewind(!checkpointsFail);
        checkpointsFail = false;
        if (!fromCheckpoints) {
            failures.clear();
        }
        return fromCheckpoints;
    }

    private boolean mustHaveLogs(int peer) {
        return peer < ranks.size() && ranks.get(peer).everInitialized && !ranks.get(peer).retired;
    }
}
