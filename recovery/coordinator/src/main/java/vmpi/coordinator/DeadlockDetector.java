package vmpi.coordinator;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import vmpi.control.Notice;
import vmpi.control.Report;

/**
 * Finds a moment at which every rank waited and nothing was in flight. Once all have said that they are stalled, each
 * is probed; if each then looks for work and reports the same activity as before, none can have acted in between.
 */
final class DeadlockDetector {
    private final List<RankState> ranks;
    private final Processes processes;
    private final Map<Integer, Report.Stalled> stalls = new HashMap<>();
    private final Set<Integer> confirmed = new HashSet<>();
    private int round;
    private boolean probing;

    DeadlockDetector(List<RankState> ranks, Processes processes) {
        this.ranks = ranks;
        this.processes = processes;
    }

    /** Returns the report for the user, if this completes a deadlock. */
    Optional<String> onStalled(int peer, Report.Stalled stall) {
        Report.Stalled before = stalls.put(peer, stall);
        if (before == null || before.activity() != stall.activity()) {
            probeIfAllWait();
        } else if (probing && stall.round() == round) {
            confirmed.add(peer);
            if (ranks.stream().allMatch(rank -> rank.finalized || confirmed.contains(rank.peer))) {
                return dismissLeavers() ? Optional.empty() : Optional.of(describe());
            }
        }
        return Optional.empty();
    }

    /** The peer has finished with MPI, or has been restarted. */
    void onChanged(int peer) {
        stalls.remove(peer);
        probeIfAllWait();
    }

    private void probeIfAllWait() {
        confirmed.clear();
        probing = ranks.stream().allMatch(rank -> rank.finalized || stalls.containsKey(rank.peer));
        if (probing) {
            Notice probe = new Notice.Probe(++round);
            stalls.keySet().forEach(peer -> processes.notify(peer, probe));
        }
    }

    /** Those may yet fail, which would be the better report, or be the only ranks that are left. */
    private boolean dismissLeavers() {
        List<RankState> leavers =
                ranks.stream().filter(rank -> rank.leaving && !rank.finalized).toList();
        leavers.forEach(rank -> processes.notify(rank.peer, new Notice.Dismissed()));
        return !leavers.isEmpty();
    }

    private String describe() {
        StringBuilder report = new StringBuilder("deadlock: every rank waits, and nothing is in flight.");
        for (RankState rank : ranks) {
            Report.Stalled stall = stalls.get(rank.peer);
            String end = rank.leaving ? " has ended" : " has called Finalize";
            report.append("\n  ").append(rank).append(stall == null ? end : " in " + stall.description());
        }
        return report + "\nCheck the order of these calls, and their peers and tags.";
    }
}
