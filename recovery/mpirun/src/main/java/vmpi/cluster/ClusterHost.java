package vmpi.cluster;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import vmpi.coordinator.Event;
import vmpi.net.ThisHost;
import vmpi.node.HostNode;
import vmpi.place.Unit;

/** What {@code mpirun} knows about one host. */
public final class ClusterHost {
    /** The name of {@code mpirun}'s own host in a job's records, since a job may be resumed on another. */
    static final String HERE = "";

    final String name;
    final HostNode node;
    Event.Ready ready;
    /** Its daemon's address; empty if the job has only this host. */
    String address = "";

    String logFolder = "";
    /** How many ranks it takes before it is oversubscribed, and at all; 0 if it is not among the job's hosts. */
    int share;

    int max;
    /** The host that has the copies of its ranks' logs. */
    @Nullable
    ClusterHost keeper;
    /** Why it must be given up, and whether it has been. */
    @Nullable
    String failure;

    boolean lost;

    /** Its daemon has been told to stop, so it takes no more ranks; and it has been ended, with none left. */
    boolean leaving;

    boolean hasLeft;

    /** Its daemon is known to have died. Silence does not show that. */
    boolean died;

    /** Its daemon may have quit by itself, which leaves its logs as they are. */
    boolean mayHaveQuit;

    long silentNs;

    /** It has missed several heartbeats. */
    boolean quiet;

    /** Its peers, and those of them whose logs its keeper is known to have whole. */
    final Set<Integer> peers = new HashSet<>();

    final Set<Integer> copied = new HashSet<>();

    ClusterHost(String name, HostNode node, Event.Ready ready) {
        this.name = name;
        this.node = node;
        this.ready = ready;
    }

    public String name() {
        return name;
    }

    public HostNode node() {
        return node;
    }

    public Event.Ready ready() {
        return ready;
    }

    public String logFolder() {
        return logFolder;
    }

    public boolean isHere() {
        return name.equals(HERE);
    }

    /** Parts are counted only for a job that needs it. A daemon runs from the same jar, so it has them in the same order. */
    @SuppressWarnings("EnumOrdinal")
    int count(Unit unit) {
        return ready.parts().length == 0 ? ready.processors() : ready.parts()[unit.ordinal()];
    }

    boolean isUp() {
        return failure == null;
    }

    boolean answers() {
        return isUp() && !quiet;
    }

    void fail(String reason) {
        if (failure == null && !isHere()) {
            failure = reason;
        }
    }

    @Override
    public String toString() {
        return isHere() ? ThisHost.name() : name;
    }
}
