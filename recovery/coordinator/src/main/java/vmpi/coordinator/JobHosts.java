package vmpi.coordinator;

import java.util.List;
import vmpi.control.Notice;
import vmpi.job.JobSpec;
import vmpi.mca.Settings;

/**
 * A job's hosts, as the {@link Controller} sees them: where its orders go, and which peer runs where. No method calls back
 * into it. The defaults are those of a job that has one host and spawns nothing.
 */
public interface JobHosts {
    /**
     * Where a peer runs.
     *
     * @param host its name, which may be empty for {@code mpirun}'s own
     * @param index its place among the ranks of that host
     * @param sharedMemory the host's folder for rings
     * @param logFolder the host's folder for logs; empty if the job is not protected
     */
    record Place(String host, int index, String sharedMemory, String logFolder, int processors) {}

    /** Passes an order to the peer's host. */
    void order(int peer, Order order);

    Place placeOf(int peer);

    /** The secret with which a rank opens connections; empty if one with these settings opens none. */
    String secretFor(Settings ofRank);

    /** The name of the peer's host in a message to the user. */
    default String describeHostOf(int peer) {
        return placeOf(peer).host();
    }

    default boolean areMany() {
        return false;
    }

    default Notice.Layout layoutFor(int peer) {
        return new Notice.Layout(new int[0], new String[0], "");
    }

    default Order.Bind bindingOf(int peer, Settings settings) {
        return Order.Bind.NONE;
    }

    /** Throws {@link vmpi.mca.ConfigurationException} if the peer is known not to be able to spawn these programs. */
    default void checkSpawn(int parent, List<JobSpec.Program> programs) {}

    /** Chooses a host for the next new peer. */
    default void placeChildOf(int parent) {}

    /** A daemon has a whole copy of the peer's logs. Returns true if that was the last copy missing since a host was lost. */
    default boolean onCopied(int peer, String daemonAddress) {
        return false;
    }

    default void onUnreachable(int peer, String daemonAddress) {}
}
