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
public final class Connections {
    /** A death breaks connections too, and is given this long to become known. */
    private static final long GRACE_NS = TimeUnit.MILLISECONDS.toNanos(500);

    private final NameService names;
    private final Coordinator coordinator;
    private final Effects effects;
    private final Map<End, String> addresses = new HashMap<>();
    private final Map<Set<End>, Integer> breaks = new HashMap<>();
    private final Queue<Complaint> complaints = new ArrayDeque<>();

    private record End(int peer, int incarnation) {}

    private record Complaint(End from, End about, Report.Broken report, long atNs) {}

    public Connections(NameService names, Coordinator coordinator, Effects effects) {
        this.names = names;
        this.coordinator = coordinator;
        this.effects = effects;
    }

    /** Returns whether the report was for this. */
    public boolean onReport(int peer, Report report, long nowNs) {
        End from = new End(peer, names.incarnation(peer));
        if (report instanceof Report.Listening listening) {
            addresses.put(from, listening.address());
        } else if (report instanceof Report.LookUp wanted) {
            effects.notify(
                    peer, new Notice.Address(addresses.getOrDefault(new End(wanted.peer(), wanted.incarnation()), "")));
        } else if (report instanceof Report.Broken broken) {
            complaints.add(new Complaint(from, new End(broken.peer(), broken.incarnation()), broken, nowNs));
        } else {
            return false;
        }
        return true;
    }

    public void advance(long nowNs) {
        while (!complaints.isEmpty() && nowNs - complaints.element().atNs() > GRACE_NS) {
            Complaint complaint = complaints.remove();
            Set<End> pair = Set.of(complaint.from(), complaint.about());
            if (pair.stream().allMatch(end -> end.incarnation() == names.incarnation(end.peer()))
                    && breaks.getOrDefault(pair, 0) == complaint.report().breaks()) {
                coordinator.onSevered(
                        complaint.from().peer(),
                        complaint.about().peer(),
                        breaks.merge(pair, 1, Integer::sum),
                        complaint.report().reason());
            }
        }
    }
}
