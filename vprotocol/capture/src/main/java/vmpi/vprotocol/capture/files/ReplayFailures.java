package vmpi.vprotocol.capture.files;

import vmpi.control.Supervisor;
import vmpi.error.CallSite;

/** The ways in which a replay of files ends early. None of them returns; write {@code throw} before it. */
final class ReplayFailures {
    private final int rank;
    private final Supervisor supervisor;

    ReplayFailures(int rank, Supervisor supervisor) {
        this.rank = rank;
        this.supervisor = supervisor;
    }

    /** The program has taken another path, so the job takes the fallback. */
    Error diverged(String difference) {
        return supervisor.replayFailed("rank " + rank + " diverged from its log at "
                + CallSite.here().line() + ": " + difference + ".\nLikely causes: a name or contents that depend on "
                + "something that is not replayed; threads that share a file; a changed program.");
    }

    /** The files are not as this rank left them, so the job takes the fallback. */
    Error cannotGoOn(String reason) {
        return supervisor.replayFailed("rank " + rank + " cannot be replayed alone: " + reason + ".");
    }

    /** The fault lies outside the job, which ends with its folder as it is. */
    Error stop(String reason, String advice) {
        return supervisor.refuse("rank " + rank + " cannot be replayed: " + reason + ".\n" + advice);
    }

    void warn(String text) {
        supervisor.warn("rank " + rank + " " + text);
    }
}
