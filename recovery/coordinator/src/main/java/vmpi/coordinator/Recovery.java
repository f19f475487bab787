package vmpi.coordinator;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.job.Logs;

/** What the logs and the policy allow after a death. */
final class Recovery {
    private final Logs logs;
    private final RecoveryPolicy policy;
    private final List<Member> members;
    private @Nullable String givenUp;
    private boolean fromCheckpoints;
    private boolean checkpointsFail;
    private boolean dynamic;
    private final Set<String> failures = new HashSet<>();
    private long jobProgress;
    private int jobRestartsWithoutProgress;

    Recovery(Logs logs, RecoveryPolicy policy, List<Member> members) {
        this.logs = logs;
        this.policy = policy;
        this.members = members;
    }

    /** No rank can be replayed from now on. The rank's ledger says so too, if it had room for one. */
    void giveUp(String reason) {
        givenUp = reason;
    }

    Optional<String> obstacle(Member crashed) {
        return logs.obstacle(peer -> peer == crashed.peer, peer -> mustHaveLogs(peer) && givenUp == null)
                .or(() -> Optional.ofNullable(givenUp));
    }

    /** No checkpoint holds what {@code mpirun} knows of spawns and names, so the whole job can start only from the top. */
    void onDynamic(int peers) {
        dynamic = true;
        logs.grow(peers);
    }

    boolean hasGivenUp() {
        return givenUp != null;
    }

    Optional<String> obstacleToResume() {
        return dynamic ? Optional.of("it has spawned processes or used ports") : logs.obstacleToResume();
    }

    /** Counts a restart, or returns false if there have been too many. */
    boolean begin(Member member, long nowNs) {
        member.calls = logs.calls(member.peer);
        long progress = member.calls + logs.checkpoints(member.peer);
        if (progress > member.progress) {
            member.progress = progress;
            member.restartsWithoutProgress = 0;
        }
        if (member.restartsWithoutProgress >= policy.maxRestarts()) {
            return false;
        }
        member.restartsWithoutProgress++;
        member.recovering = true;
        member.diedNs = nowNs;
        return true;
    }

    void beginResume(Member member, long nowNs) {
        member.calls = logs.calls(member.peer);
        member.recovering = true;
        member.diedNs = nowNs;
    }

    /**
     * A rank that could not even get to its checkpoint after a restart of the whole job would fail there again. So would
     * one that has met the very same damage before: the logs from before the checkpoints are kept.
     */
    void onReplayFailed(Member member, String failure) {
        checkpointsFail = !failures.add(failure) || member.rewound;
    }

    /** A rank that stops logging on its way to a checkpoint cannot replay its set-up, and would fail there again. */
    boolean failsToRestore(Member unprotected) {
        checkpointsFail = unprotected.rewound && fromCheckpoints;
        return checkpointsFail;
    }

    boolean restartsJob() {
        return policy.restartsJob();
    }

    /** Readies the logs for a restart of every rank, and says from where; empty if there have been too many. */
    Optional<String> rewind() {
        long progress = members.stream()
                .mapToLong(member -> logs.checkpoints(member.peer))
                .sum();
        if (progress > jobProgress) {
            jobProgress = progress;
            jobRestartsWithoutProgress = 0;
        }
        if (jobRestartsWithoutProgress++ >= policy.maxRestarts()) {
            return Optional.empty();
        }
        members.stream().filter(member -> member.unprotected).forEach(member -> logs.onUnprotected(member.peer));
        givenUp = null;
        fromCheckpoints = logs.rewind(!checkpointsFail && !dynamic);
        checkpointsFail = false;
        if (!fromCheckpoints) {
            failures.clear();
        }
        return Optional.of(fromCheckpoints ? "from its checkpoints" : "from the top");
    }

    private boolean mustHaveLogs(int peer) {
        return peer < members.size() && members.get(peer).everInitialized && !members.get(peer).retired;
    }
}
