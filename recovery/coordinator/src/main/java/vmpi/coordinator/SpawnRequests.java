package vmpi.coordinator;

import java.io.IOException;
import vmpi.control.Notice;
import vmpi.control.Report;

/** Answers the ranks' requests about spawned processes and published names. */
final class SpawnRequests {
    private final PeerPrograms programs;
    private final JobLifecycle lifecycle;
    private final Processes processes;
    private final JobHosts hosts;
    private final CurrentJob job;

    SpawnRequests(PeerPrograms programs, JobLifecycle lifecycle, Processes processes, JobHosts hosts, CurrentJob job) {
        this.programs = programs;
        this.lifecycle = lifecycle;
        this.processes = processes;
        this.hosts = hosts;
        this.job = job;
    }

    /** Returns whether the report has been answered. A job that is ending or restarting spawns and publishes nothing. */
    boolean onReport(int peer, Report report) {
        if (report instanceof Report.AskDescent) {
            processes.notify(peer, programs.descent(peer));
        } else if (report instanceof Report.Exchange exchange && lifecycle.isRunning()) {
            answer(peer, programs.exchange(exchange));
        } else if (report instanceof Report.Spawn spawn && lifecycle.isRunning()) {
            answer(peer, programs.spawn(spawn));
        } else {
            return false;
        }
        return true;
    }

    private void answer(int peer, Notice answer) {
        job.storage().ifPresent(this::markDynamic);
        if (answer instanceof Notice.Spawned && hosts.areMany()) {
            processes.announceLayout();
        }
        lifecycle.onDynamic(programs.size());
        processes.notify(peer, answer);
    }

    private void markDynamic(JobStorage storage) {
        try {
            storage.markDynamic(programs.size());
        } catch (IOException e) {
            job.tell("this job must not be resumed, since its folder cannot be written: " + e.getMessage() + ".");
        }
    }
}
