package vmpi.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import vmpi.cluster.ClusterLogs;
import vmpi.error.Surroundings;
import vmpi.mca.ConfigurationException;
import vmpi.vprotocol.job.Restarts;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.DiskFullException;
import vmpi.vprotocol.undo.CannotUndoException;
import vmpi.vprotocol.undo.FailureText;

/**
 * Decides what becomes of the logs, checkpoints and files that a restart of the whole job has set aside. They are dropped
 * once the new run has got further, and put back if it ends before.
 */
final class EarlierRun {
    /** Each of these files in the job's folder says that the run has been put back, until a later one gets further. */
    private static final String PUT_BACK = "put-back";

    private static final String PUT_BACK_AT_INTERRUPT = "put-back-at-interrupt";

    private final ClusterLogs logs;
    private final Path folder;
    private final Consumer<String> tell;

    EarlierRun(ClusterLogs logs, Path folder, Consumer<String> tell) {
        this.logs = logs;
        this.folder = folder;
        this.tell = tell;
    }

    boolean wasPutBack() {
        return Files.exists(folder.resolve(PUT_BACK));
    }

    /** A running rank is saving a checkpoint. */
    void onProgress(int peer) {
        try {
            if (Restarts.existIn(folder)) {
                logs.refresh(peer);
                dropIfReplaced();
            }
        } catch (IOException e) {
            // It stays until the next try.
        }
    }

    void onSuccess() {
        try {
            logs.restarts().dropAll();
            forgetPuttingBack();
        } catch (IOException e) {
            tell.accept("cannot remove what was kept to undo the program's files: " + FailureText.of(e) + ".");
        }
    }

    /**
     * The job has ended without success, or is about to be resumed. Returns whether the earlier run has been put back. An
     * interrupt does that only once, since a job that is interrupted again and again would otherwise never make progress.
     */
    boolean onEnd(boolean interrupted) {
        try {
            dropIfReplaced();
            boolean again = interrupted && Files.exists(folder.resolve(PUT_BACK_AT_INTERRUPT));
            if (!Restarts.existIn(folder) || (again && !logs.restarts().isPuttingBack()) || !logs.putBack()) {
                return false;
            }
            Files.writeString(folder.resolve(PUT_BACK), "");
            if (interrupted) {
                Files.writeString(folder.resolve(PUT_BACK_AT_INTERRUPT), "");
            }
            tell.accept(
                    "the restart of the whole job had not got as far as the run before it, so that run's checkpoints, "
                            + "logs and files have been put back.");
            return true;
        } catch (IOException | CannotUndoException | DiskFullException | DamagedLogException e) {
            tell.accept("cannot put back the run from before the restart of the whole job: " + FailureText.of(e)
                    + ". Its logs and checkpoints stay in " + folder + "/earlier.");
            return false;
        }
    }

    /** Call it before a resume. */
    void requireNotHalfPutBack() {
        try {
            if (logs.restarts().isPuttingBack()) {
                throw new ConfigurationException("the program's files are partly put back, so the job cannot go on. "
                        + "Remove the cause, and resume it again.");
            }
        } catch (IOException e) {
            throw Surroundings.fault("cannot read " + folder, e);
        }
    }

    private void dropIfReplaced() throws IOException {
        if (Restarts.existIn(folder) && logs.restarts().dropIfReplaced(logs.allCalls())) {
            forgetPuttingBack();
        }
    }

    private void forgetPuttingBack() throws IOException {
        Files.deleteIfExists(folder.resolve(PUT_BACK));
        Files.deleteIfExists(folder.resolve(PUT_BACK_AT_INTERRUPT));
    }
}
