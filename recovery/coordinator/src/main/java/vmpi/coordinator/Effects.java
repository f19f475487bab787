package vmpi.coordinator;

import java.util.Optional;
import vmpi.control.Notice;
import vmpi.output.JobOutput;

/** What the {@link Coordinator} has done for it. No method calls back into it. */
public interface Effects {
    /** Starts the peer's current incarnation. Its end, or a failure to start, comes as {@link Coordinator#onEnded}. */
    void launch(int peer);

    /** Kills a process with all that it has started, at once. */
    void kill(int peer);

    /** Gives a process a moment, then asks it to end, and then kills it. */
    void terminate(int peer);

    /** Sends a notice, if the peer is connected. */
    void notify(int peer, Notice notice);

    /** Shows the user a message. */
    void tell(String text);

    /** Every rank is about to start afresh, and to print again what it had printed from there on. */
    void onJobRestarted(boolean fromCheckpoints);

    JobOutput.Progress outputProgress(int peer);

    /** The rank has run to its end. Returns how its output has diverged by ending here, if it has. */
    Optional<String> finishOutput(int peer);
}
