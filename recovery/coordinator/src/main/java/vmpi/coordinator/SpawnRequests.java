package vmpi.coordinator;

import vmpi.control.Notice;
import vmpi.control.Report;

/** Answers the ranks' requests about spawned processes and published names. */
final class SpawnRequests {
    private final PeerPrograms programs;
    private final JobState state;
    private final JobLifecycle lifecycle;
    private final Processes processes;
    private final JobHosts hosts;

    SpawnRequests(PeerPrograms programs, JobState state, JobLifecycle lifecycle, Processes processes, JobHosts hosts) {
        this.programs = programs;
        this.state = state;
        this.lifecycle = lifecycle;
        this.processes = processes;
        this.hosts = hosts;
    }

    /** Returns whether the report has been answered. A job that is ending or restarting spawns and publishes nothing. */
    boolean onReport(int peer, Report report) {
        if (report instanceof Report.AskDescent) {
            processes.notify(peer, programs.descent(peer));
        } else if (report instanceof Report.Exchange exchange && state.isRunning()) {
            answer(peer, programs.exchange(peer, exchange));
        } else if (report instanceof Report.Spawn spawn && state.isRunning()) {
            answer(peer, programs.spawn(peer, spawn));
        } else {
            return false;
        }
        return true;
    }

    private void answer(int peer, Notice answer) {
        if (answer instanceof Notice.Spawned && hosts.areMany()) {
            processes.announceLayout();
        }
        lifecycle.grow(true);
        processes.notify(peer, answer);
    }
}
