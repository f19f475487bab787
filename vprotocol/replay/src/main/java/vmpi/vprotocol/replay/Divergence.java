package vmpi.vprotocol.replay;

import java.util.List;
import vmpi.control.Supervisor;
import vmpi.error.CallSite;
import vmpi.vprotocol.capture.hooks.Unreplayed;

/** Reports a replay that does something else than its logs say. */
public final class Divergence {
    private final int rank;
    private final CallSequence calls;
    private final Supervisor supervisor;
    private final String likelyCauses;
    private String suspicion = "";

    Divergence(int rank, CallSequence calls, Supervisor supervisor, String likelyCauses) {
        this.rank = rank;
        this.calls = calls;
        this.supervisor = supervisor;
        this.likelyCauses = likelyCauses;
    }

    /** From now on this is the first of the likely causes. */
    public void suspect(String cause) {
        suspicion = cause + ". Otherwise ";
    }

    /** Never returns; write {@code throw} before it. */
    public Error found(String difference) {
        return supervisor.replayFailed("rank " + rank + " diverged from its log in call " + calls.position() + ", "
                + CallSite.here() + ": " + difference + ".\nLikely causes: " + suspicion + causes() + ".");
    }

    /** This process has run the program too, so it knows which features the rank uses that are not replayed. */
    private String causes() {
        List<String> seen = Unreplayed.seen();
        return seen.isEmpty() ? likelyCauses : "it has used " + String.join("; ", seen) + ". Otherwise " + likelyCauses;
    }
}
