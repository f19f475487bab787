package vmpi.senderbased;

import vmpi.pml.Interposer;
import vmpi.pml.Pml;
import vmpi.vprotocol.ProcessLog;
import vmpi.vprotocol.ProtocolComponent;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.DiskFullException;

/** A protocol that keeps this process's {@link RankLog}. */
public abstract class LoggingProtocol implements ProtocolComponent {
    @Override
    public final boolean logs() {
        return true;
    }

    @Override
    public final Pml open(Interposer.Below below) {
        int rank = below.directory().self();
        try {
            return open(
                    below, ProcessLog.open(below.folder().orElseThrow(), rank, below.settings(), below.supervisor()));
        } catch (DamagedLogException e) {
            throw below.supervisor().replayFailed("rank " + rank + "'s log is damaged: " + e.getMessage() + ".");
        } catch (DiskFullException e) {
            below.supervisor()
                    .unprotected(
                            "rank " + rank + " has no room for its log (" + e.getMessage()
                                    + ").\nThe job goes on without "
                                    + "protection. Move mpi.vprotocol.dir to a larger disk.",
                            0);
            return below.host();
        }
    }

    protected abstract LoggedPml open(Interposer.Below below, RankLog log);
}
