package vmpi.vprotocol.replay;

import java.util.List;
import vmpi.control.Supervisor;
import vmpi.error.CallSite;
import vmpi.vprotocol.capture.hooks.Unreplayed;

/** Reports a replay that has taken another path. */
final class Divergence {
    private final int rank;
    private final CallSequence timeline;
    private final Supervisor supervisor;
    private final String likelyCauses;
    private String suspicion = "";

    Divergence(int rank, CallSequence timeline, Supervisor supervisor, String likelyCauses) {
        this.rank = rank;
        this.timeline = timeline;
        this.supervisor = supervisor;
        this.likelyCauses = likelyCauses;
    }

    /** From now on this is the first of the likely causes. */
    void suspect(String cause) {
        suspicion = cause + ". Otherwise ";
    }

    /** Never returns; write {@code throw} before it. */
    Error found(String difference) {
        return supervisor.replayFailed("rank " + rank + " diverged from its log in call " + timeline.position() + ", "
                + CallSite.here() + ": " + difference + ".\nLikely causes: " + suspicion + causes() + ".");
    }

    /** A replay runs the program again, so this process has seen for itself what the rank uses. */
    private String causes() {
        List<String> seen = Unreplayed.seen();
        return seen.isEmpty() ? likelyCauses : "it has used " + String.join("; ", seen) + ". Otherwise " + likelyCauses;
    }
}
