package vmpi.vprotocol;

import java.lang.instrument.Instrumentation;
import vmpi.control.Session;
import vmpi.mca.Component;
import vmpi.pml.Interposer;
import vmpi.pml.Pml;
import vmpi.timer.Timer;

/**
 * A protocol, selected by its name in {@code mpi.vprotocol} and found with {@code ServiceLoader}. This interface is
 * public, as are the types that it mentions.
 */
public interface ProtocolComponent extends Component {
    /** Whether it keeps logs from which a rank can be replayed. Only then does {@code mpirun} give the job a folder, and
     * restart its ranks. */
    default boolean logs() {
        return false;
    }

    /**
     * Returns the PML that the rank's calls go through; usually a {@link vmpi.pml.ForwardingPml} around the host. It is
     * closed by {@code enable(false)}.
     */
    Pml open(Interposer.Below below);

    /** Runs on the main thread of a protected rank, before the program's first class is loaded. */
    default void beforeMain(Session session, Instrumentation instrumentation) {}

    /** Returns the timer behind {@code MPI.wtime}. */
    default Timer timer(Interposer.Below below) {
        return below.timer();
    }
}
