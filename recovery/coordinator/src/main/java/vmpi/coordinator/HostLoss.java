package vmpi.coordinator;

import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import vmpi.name.NameService;

/** Turns the loss of a host into the deaths of its ranks, after moving those ranks and their logs to other hosts. */
final class HostLoss {
    private final NameService names;
    private final JobHosts hosts;
    private final Processes processes;
    private final JobState state;
    private final JobLifecycle lifecycle;
    private final CurrentJob job;

    HostLoss(
            NameService names,
            JobHosts hosts,
            Processes processes,
            JobState state,
            JobLifecycle lifecycle,
            CurrentJob job) {
        this.names = names;
        this.hosts = hosts;
        this.processes = processes;
        this.state = state;
        this.lifecycle = lifecycle;
        this.job = job;
    }

    /**
     * Every peer learns where the host's ranks have gone before it learns of their restart.
     *
     * @param onEnded is given each peer whose process has gone with the host
     */
    void handle(String host, String reason, IntConsumer onEnded) {
        List<Integer> victims = processes.runningOn(host);
        // An order for one of them would now go to its new host.
        victims.forEach(processes::onEnded);
        List<Integer> moving = IntStream.range(0, names.size())
                .filter(peer -> hosts.placeOf(peer).host().equals(host))
                .boxed()
                .toList();
        List<Integer> finished = moving.stream().filter(state::hasFinished).toList();
        job.storage()
                .ifPresent(storage -> evacuate(
                        storage, host, reason, moving, peer -> victims.contains(peer) || finished.contains(peer)));
        String cause = "was lost with host " + host + (job.isProtected() ? "" : " (" + reason + ")");
        victims.forEach(peer -> state.kill(peer, cause));
        victims.forEach(onEnded::accept);
        if (job.isProtected()) {
            finished.forEach(
                    peer -> lifecycle.runAgain(peer, "had finished, but its messages were lost with host " + host));
        }
    }

    private void evacuate(JobStorage storage, String host, String reason, List<Integer> moving, IntPredicate restarts) {
        // A rank that is waiting to be launched has its next incarnation already.
        storage.evacuate(host, peer -> names.incarnation(peer) + (restarts.test(peer) ? 1 : 0));
        String moves = moving.stream()
                .map(peer -> "rank " + peer + " to " + hosts.describeHostOf(peer))
                .collect(Collectors.joining(", ", " Moving ", "."));
        job.tell("host " + host + " is lost: " + reason + "." + (moving.isEmpty() ? "" : moves));
        processes.announceLayout();
    }
}
