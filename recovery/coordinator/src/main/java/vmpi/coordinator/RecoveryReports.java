package vmpi.coordinator;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import vmpi.control.Report;
import vmpi.output.JobOutput;

/**
 * Tells the user how far each replacement is. The end of its log is the last MPI call that was finished, and the rank may
 * have computed for long after that. It has recovered once it is known to be further, and has repeated all its output.
 */
final class RecoveryReports {
    /** A rank that recovers this soon after the end of its log needs only one message. */
    private static final long QUIET_NS = TimeUnit.SECONDS.toNanos(1);

    private static final class Comeback {
        final Member member;
        final String replay;
        final long replayedNs;
        boolean past;
        boolean told;

        Comeback(Member member, String replay, long replayedNs) {
            this.member = member;
            this.replay = replay;
            this.replayedNs = replayedNs;
        }
    }

    private final Effects effects;
    private final Map<Integer, Comeback> pending = new TreeMap<>();

    RecoveryReports(Effects effects) {
        this.effects = effects;
    }

    void onCaughtUp(Member member, Report.CaughtUp report, long nowNs) {
        String replay = String.format(
                Locale.ROOT,
                "its replay of %d calls and %d messages took %.2f s",
                report.calls(),
                report.messages(),
                (nowNs - member.launchedNs) / 1e9);
        pending.put(member.peer, new Comeback(member, replay, nowNs));
    }

    /** The process has begun a call that no earlier one had finished, or has run to its end. */
    void onPast(int peer, long nowNs) {
        Comeback comeback = pending.get(peer);
        if (comeback != null) {
            comeback.past = true;
            advance(nowNs);
        }
    }

    void forget(int peer) {
        pending.remove(peer);
    }

    void advance(long nowNs) {
        pending.values().removeIf(comeback -> advance(comeback, nowNs));
    }

    private boolean advance(Comeback comeback, long nowNs) {
        Member member = comeback.member;
        JobOutput.Progress output = effects.outputProgress(member.peer);
        boolean recovered = output == JobOutput.Progress.AHEAD || (comeback.past && output == JobOutput.Progress.LEVEL);
        if (recovered) {
            effects.tell(String.format(
                    Locale.ROOT,
                    "%s has recovered: %s (%.2f s since it died).",
                    member,
                    comeback.replay,
                    (nowNs - member.diedNs) / 1e9));
        } else if (!comeback.told && nowNs - comeback.replayedNs > QUIET_NS) {
            comeback.told = true;
            effects.tell(
                    member + " has replayed its log, and goes on from its last MPI call: " + comeback.replay + ".");
        }
        return recovered;
    }
}
