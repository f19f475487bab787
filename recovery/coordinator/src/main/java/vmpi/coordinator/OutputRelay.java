package vmpi.coordinator;

import vmpi.control.Report;
import vmpi.output.JobOutput;

/** Passes what the ranks print to the job's output, and tells the lifecycle when a replay prints something else. */
final class OutputRelay {
    private final JobOutput output;
    private final JobLifecycle lifecycle;
    private final CurrentJob job;

    OutputRelay(JobOutput output, JobLifecycle lifecycle, CurrentJob job) {
        this.output = output;
        this.lifecycle = lifecycle;
        this.job = job;
    }

    void protect(JobStorage storage, int peers) {
        output.keepIn(storage.outputStore(), peers);
        if (!storage.gatherFolder().isEmpty()) {
            output.keepAllLines();
        }
        if (storage.wasPutBack()) {
            output.onRestartUndone();
        }
    }

    void onEvent(Event event, long nowNs) {
        if (event instanceof Event.Output printed) {
            output.onPrinted(printed.peer(), printed.isError(), printed.bytes(), nowNs);
            checkForDifference(printed.peer());
        } else if (event instanceof Event.JvmOutput printed) {
            output.onJvmPrinted(printed.peer(), printed.bytes());
        } else if (event instanceof Event.Started started) {
            output.onStarted(started.peer(), started.echo());
        }
    }

    /** Returns whether the report needs no further handling. */
    boolean onReport(int peer, Report report) {
        boolean handled = output.onReport(peer, report);
        if (handled) {
            checkForDifference(peer);
        }
        return handled;
    }

    JobOutput.Progress progress(int peer) {
        return output.progress(peer);
    }

    void flush(long nowNs) {
        output.flush(nowNs);
        output.takeWarning().ifPresent(job::tell);
    }

    /** See {@link JobOutput#finish}. */
    void finish(boolean succeeded, boolean resumable) {
        output.finish(succeeded, resumable);
    }

    private void checkForDifference(int peer) {
        output.takeDifference(peer).ifPresent(how -> lifecycle.onOutputDiffers(peer, how));
    }
}
