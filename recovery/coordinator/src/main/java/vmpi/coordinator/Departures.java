package vmpi.coordinator;

import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import vmpi.name.NameService;

/** Empties the hosts that are about to go. Their ranks save, and start again elsewhere from those checkpoints, with nothing to replay. */
final class Departures {
    private final NameService names;
    private final JobHosts hosts;
    private final Processes processes;
    private final JobState state;
    private final SaveCoordinator saves;
    private final CurrentJob job;
    private final Set<String> leaving = new TreeSet<>();

    /** Each is tried once. One that cannot be moved stays until its host is lost. */
    private final Set<Integer> tried = new HashSet<>();

    private long sinceNs;

    Departures(
            NameService names,
            JobHosts hosts,
            Processes processes,
            JobState state,
            SaveCoordinator saves,
            CurrentJob job) {
        this.names = names;
        this.hosts = hosts;
        this.processes = processes;
        this.state = state;
        this.saves = saves;
        this.job = job;
    }

    void begin(String host, long nowNs) {
        if (!job.isProtected()) {
            job.tell("host " + host
                    + " has been told to stop. With -Dmpi.vprotocol=pessimist its ranks would move to other hosts.");
        } else if (state.isRunning() && leaving.add(host)) {
            job.tell("host " + host + " has been told to stop, so its ranks save and move to other hosts.");
            sinceNs = nowNs;
            tried.removeAll(processes.runningOn(host));
            saves.callRoundAndHold(processes.runningOn(host));
        }
    }

    /** The host is lost after all, or with null the whole job is about to stop. */
    void cancel(@Nullable String host) {
        leaving.removeIf(each -> host == null || each.equals(host));
    }

    /** A process has ended, and its rank has yet to be restarted. */
    void onEnded(int peer) {
        if (state.isRunning() && isLeaving(peer) && state.wasKilled(peer)) {
            move(peer, OptionalInt.of(names.incarnation(peer) + 1));
        }
    }

    void advance(long nowNs) {
        if (leaving.isEmpty()
                || !state.isRunning()
                || (saves.awaitsAnyToHold() && saves.isWorthWaiting(nowNs - sinceNs))) {
            return;
        }
        List<Integer> left =
                IntStream.range(0, names.size()).filter(this::isLeaving).boxed().toList();
        for (int peer : left) {
            if (!state.hasProcess(peer) && !tried.contains(peer)) {
                move(peer, OptionalInt.empty());
            } else if (!tried.contains(peer) && processes.isRunning(peer)) {
                state.kill(peer, "has left host " + hosts.describeHostOf(peer));
            }
        }
        if (left.isEmpty()) {
            for (String host : leaving) {
                job.storage().orElseThrow().dismiss(host);
                job.tell("host " + host + " has no ranks left, and has been released.");
            }
            leaving.clear();
            processes.announceLayout();
        }
    }

    private void move(int peer, OptionalInt nextIncarnation) {
        job.storage().orElseThrow().relocate(peer, nextIncarnation);
        if (isLeaving(peer)) {
            tried.add(peer);
        }
        job.tell("rank " + peer + (isLeaving(peer) ? " stays on " : " moves to ") + hosts.describeHostOf(peer) + ".");
        processes.announceLayout();
    }

    private boolean isLeaving(int peer) {
        return !leaving.isEmpty() && leaving.contains(hosts.placeOf(peer).host());
    }
}
