package vmpi.cluster;

import java.io.IOException;
import java.util.List;

/** Checkpoints and undo logs that are kept apart from every host, for a restart that the hosts' own do not serve. */
public interface Reserve {
    /** Tells whether the logs that are in the job's folder now have checkpoints that agree. */
    interface Check {
        boolean holds() throws IOException;
    }

    /** Whether it has any checkpoints. Like the next two, it first stops all work on a new set. */
    boolean hasCheckpoints() throws IOException;

    /** Replaces the logs in the job's folder with the newest that pass the check, or else with the undo logs alone. */
    void load(Check usable) throws IOException;

    /** The job is about to go back to these checkpoints, or with none to the top. Later ones become worthless. It may refuse. */
    void beforeRestart(List<Long> checkpoints) throws IOException;
}
