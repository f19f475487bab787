package vmpi.coordinator;

import java.io.IOException;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import vmpi.control.Notice;
import vmpi.control.Report;
import vmpi.job.JobSpec;
import vmpi.job.Milestone;
import vmpi.job.RegistryChange;
import vmpi.output.OutputStore;
import vmpi.vprotocol.job.LoggedProgress;
import vmpi.vprotocol.job.Logs;

/**
 * What a protected job stores, as the {@link Controller} sees it. No method calls back into it. The methods with defaults
 * keep records that the recovery of a rank does not need.
 */
public interface JobStorage {
    /** The job as its ranks are to be started now. */
    JobSpec spec();

    /** Completes "the logs are in ...". */
    String describePlaces();

    Logs logs();

    /** Where the record of the output that has been shown is kept. */
    OutputStore outputStore();

    /**
     * Gives a lost host's ranks to other hosts, with the copies of their logs.
     *
     * @param nextIncarnation by peer, the first incarnation that may write to its logs from now on
     */
    void evacuate(String host, IntUnaryOperator nextIncarnation);

    /** By peer, its checkpoint in the last round that all have completed. A lost host's ranks may have to start from those. */
    default void onAgreed(Map<Integer, Long> checkpoints) {}

    /** By peer, a checkpoint that is being gathered, and that it must keep meanwhile. */
    default Map<Integer, Long> pinnedCheckpoints() {
        return Map.of();
    }

    /** Empty if the job is not gathered. */
    default String gatherFolder() {
        return "";
    }

    /** Keeps more of a rank's undo log there, and returns {@link Notice.UndoKept#neededFrom}. */
    default long keepUndo(int peer, Report.UndoFrame frame) throws IOException {
        return 0;
    }

    /** Gives a rank that is not running to another host, with its logs. The incarnation is empty if it is not to start again. */
    default void relocate(int peer, OptionalInt nextIncarnation) {}

    /** Ends the daemon of a host that has no ranks. */
    default void dismiss(String host) {}

    /** Whether the logs are again those from before a restart of the whole job, which has shown other output meanwhile. */
    default boolean wasPutBack() {
        return false;
    }

    /** Comes before any process is launched, so that a resumed job uses no incarnation twice. */
    default void saveIncarnations() {}

    /** A process has ended, and its host has said how far the rank's logs go. */
    default void onEnded(int peer, LoggedProgress progress) {}

    /** The class files that the rank's processes have loaded. */
    default Notice.Classes classes(int peer) {
        return new Notice.Classes(new String[0], 0);
    }

    default void addClasses(int peer, String[] lines, Consumer<String> warnings) {}

    default void onChangesFiles(int peer) {}

    /** The job has spawned or published a name, or has gone back after that. It has had this many peers. */
    default void onRegistryChanged(RegistryChange change, int peers) throws IOException {}

    /** What a rank on this host has said of its protection. */
    default void onStatus(int peer, String host, Report.Status status) {}

    /** Adds a message that the user has been shown to the job's history. */
    default void note(String text) {}

    default void note(int peer, Milestone.Kind kind, long value) {}
}
