package vmpi.senderbased;

import vmpi.control.Supervisor;
import vmpi.error.CallSite;

/** Reports a replay that has taken another path. */
final class Divergence {
    private final int rank;
    private final Timeline timeline;
    private final Supervisor supervisor;
    private final String likelyCauses;

    Divergence(int rank, Timeline timeline, Supervisor supervisor, String likelyCauses) {
        this.rank = rank;
        this.timeline = timeline;
        this.supervisor = supervisor;
        this.likelyCauses = likelyCauses;
    }

    /** Never returns; write {@code throw} before it. */
    Error found(String difference) {
        return supervisor.replayFailed("rank " + rank + " diverged from its log in call " + timeline.position() + ", "
                + CallSite.here() + ": " + difference + ".\nLikely causes: " + likelyCauses + ".");
    }
}
