package vmpi.coordinator;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import vmpi.control.Notice;
import vmpi.control.Report;

/** Tells a rank when all others have learnt of its restart, and so will take no further message from its predecessor. */
final class RollCalls {
    private record Open(int call, Set<Integer> absent) {}

    private final Processes processes;
    private final Map<Integer, Open> byCaller = new TreeMap<>();
    private int calls;

    RollCalls(Processes processes) {
        this.processes = processes;
    }

    /** Returns whether the report was about a roll call. */
    boolean onReport(int peer, Report report) {
        if (report instanceof Report.CallRoll) {
            byCaller.put(peer, new Open(++calls, processes.connected()));
            processes.broadcast(new Notice.RollCall(calls));
        } else if (report instanceof Report.Present present) {
            excuse(peer, present.call());
        } else {
            return false;
        }
        return true;
    }

    /** Its replacement will be told all in its welcome. */
    void onGone(int peer) {
        byCaller.remove(peer);
        excuse(peer, calls);
    }

    private void excuse(int peer, int upToCall) {
        byCaller.forEach((caller, open) -> {
            if (open.call() <= upToCall
                    && open.absent().remove(peer)
                    && open.absent().isEmpty()) {
                processes.notify(caller, new Notice.Granted());
            }
        });
        byCaller.values().removeIf(open -> open.absent().isEmpty());
    }
}
