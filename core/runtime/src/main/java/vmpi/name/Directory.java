package vmpi.name;

/**
 * A rank's view of the name service. A <em>peer</em> is a process's index among all that {@code mpirun} started; in
 * the first job it equals the rank in {@code COMM_WORLD}. Another thread updates the view, and reading it is cheap.
 */
public interface Directory {
    /** The most processes that one {@code mpirun} can start. */
    int MAX_PEERS = 4096;

    /** This process. */
    int self();

    /** The number of peers so far. */
    int size();

    /** How many of those are ranks of the first job. */
    default int worldSize() {
        return size();
    }

    /** How often {@code peer} has been restarted. */
    int incarnation(int peer);

    /** A counter that grows after each restart of any peer. */
    int epoch();

    /** Whether some rank has died and not yet caught up. */
    boolean anyRecovering();

    /** Whether {@code peer} is on this host. A restart may move it. */
    default boolean isLocal(int peer) {
        return true;
    }

    default boolean spansHosts() {
        return false;
    }

    /** How often the connection to the peer's current incarnation has broken. The epoch grows after each break. */
    default int breaks(int peer) {
        return 0;
    }
}
