package vmpi.coordinator;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import vmpi.control.Notice;
import vmpi.control.Report;
import vmpi.name.NameService;

/** Tells ranks where their peers listen, and decides what becomes of a connection that breaks between live ones. */
final class Connections {
    /** A death breaks connections too, so a complaint waits this long for news of one. */
    private static final long GRACE_NS = TimeUnit.MILLISECONDS.toNanos(500);

    private final NameService names;
    private final JobLifecycle lifecycle;
    private final Processes processes;
    private final Map<End, String> addresses = new HashMap<>();
    private final Map<Set<End>, Integer> breaks = new HashMap<>();
    private final Queue<Complaint> complaints = new ArrayDeque<>();

    private record End(int peer, int incarnation) {}

    private record Complaint(End from, End about, Report.Broken report, long atNs) {}

    Connections(NameService names, JobLifecycle lifecycle, Processes processes) {
        this.names = names;
        this.lifecycle = lifecycle;
        this.processes = processes;
    }

    /** Returns whether the report was about a connection. */
    boolean onReport(int peer, Report report, long nowNs) {
        End from = new End(peer, names.incarnation(peer));
        if (report instanceof Report.Listening listening) {
            addresses.put(from, listening.address());
        } else if (report instanceof Report.LookUp wanted) {
            processes.notify(
                    peer, new Notice.Address(addresses.getOrDefault(new End(wanted.peer(), wanted.incarnation()), "")));
        } else if (report instanceof Report.Broken broken) {
            complaints.add(new Complaint(from, new End(broken.peer(), broken.incarnation()), broken, nowNs));
        } else {
            return false;
        }
        return true;
    }

    void advance(long nowNs) {
        while (!complaints.isEmpty() && nowNs - complaints.element().atNs() > GRACE_NS) {
            Complaint complaint = complaints.remove();
            Set<End> pair = Set.of(complaint.from(), complaint.about());
            if (pair.stream().allMatch(end -> end.incarnation() == names.incarnation(end.peer()))
                    && breaks.getOrDefault(pair, 0) == complaint.report().breaks()) {
                lifecycle.onConnectionBroken(
                        complaint.from().peer(),
                        complaint.about().peer(),
                        breaks.merge(pair, 1, Integer::sum),
                        complaint.report().reason());
            }
        }
    }
}
