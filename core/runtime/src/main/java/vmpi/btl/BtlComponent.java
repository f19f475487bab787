package vmpi.btl;

import java.nio.file.Path;
import java.util.Optional;
import vmpi.mca.Component;
import vmpi.mca.Setting;
import vmpi.name.Directory;
import vmpi.net.Network;

/** Provides a {@link Btl}. Each peer is served by the highest in priority that reaches it. */
public interface BtlComponent extends Component {
    Setting<String> SELECTOR = Setting.text(
            "mpi.btl", "", "The transports to use, as a list, or with a leading ^ those to leave out. Default: all.");

    /**
     * What a transport is given.
     *
     * @param backlogBytes how much a peer may be sent ahead of its receives
     */
    record Context(
            int self,
            int incarnation,
            Directory directory,
            Optional<Path> sharedMemory,
            Optional<Network> network,
            FragmentPool pool,
            long backlogBytes) {}

    /** Whether this is another MPI's name for this transport. */
    default boolean isAlso(String name) {
        return false;
    }

    /** Whether it reaches other hosts. Such a transport opens a port, and so is left out unless it is needed. */
    default boolean crossesHosts() {
        return false;
    }

    /** Empty if it cannot work here. */
    Optional<Btl> open(Context context);
}
