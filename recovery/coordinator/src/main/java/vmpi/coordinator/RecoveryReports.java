package vmpi.coordinator;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import vmpi.control.Report;
import vmpi.output.JobOutput;

/**
 * Tells the user how far each replacement is. The end of its log is the last MPI call that was finished, and the rank may
 * have computed for long after that. It has recovered once it is known to be further, and has repeated all its output.
 */
final class RecoveryReports {
    /** A rank that recovers this soon after the end of its log needs only one message. */
    private static final long QUIET_NS = TimeUnit.SECONDS.toNanos(1);

    private static final class Replacement {
        final RankState rank;
        final String replay;
        final long replayedNs;
        boolean past;
        boolean told;

        Replacement(RankState rank, String replay, long replayedNs) {
            this.rank = rank;
            this.replay = replay;
            this.replayedNs = replayedNs;
        }
    }

    private final JobOutput output;
    private final Consumer<String> user;
    private final Map<Integer, Replacement> pending = new TreeMap<>();

    RecoveryReports(JobOutput output, Consumer<String> user) {
        this.output = output;
        this.user = user;
    }

    void onCaughtUp(RankState rank, Report.CaughtUp report, long nowNs) {
        String replay = String.format(
                Locale.ROOT,
                "its replay of %d calls and %d messages took %.2f s",
                report.calls(),
                report.messages(),
                (nowNs - rank.launchedNs) / 1e9);
        pending.put(rank.peer, new Replacement(rank, replay, nowNs));
    }

    /** The process has begun a call that no earlier one had finished, or has run to its end. */
    void onPast(int peer, long nowNs) {
        Replacement replacement = pending.get(peer);
        if (replacement != null) {
            replacement.past = true;
            advance(nowNs);
        }
    }

    void forget(int peer) {
        pending.remove(peer);
    }

    void advance(long nowNs) {
        pending.values().removeIf(replacement -> advance(replacement, nowNs));
    }

    private boolean advance(Replacement replacement, long nowNs) {
        RankState rank = replacement.rank;
        JobOutput.Progress printed = output.progress(rank.peer);
        boolean recovered =
                printed == JobOutput.Progress.AHEAD || (replacement.past && printed == JobOutput.Progress.LEVEL);
        if (recovered) {
            user.accept(String.format(
                    Locale.ROOT,
                    "%s has recovered: %s (%.2f s since it died).",
                    rank,
                    replacement.replay,
                    (nowNs - rank.diedNs) / 1e9));
        } else if (!replacement.told && nowNs - replacement.replayedNs > QUIET_NS) {
            replacement.told = true;
            user.accept(
                    rank + " has replayed its log, and goes on from its last MPI call: " + replacement.replay + ".");
        }
        return recovered;
    }
}
