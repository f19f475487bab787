package vmpi.vprotocol;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import vmpi.control.Supervisor;
import vmpi.mca.Settings;
import vmpi.memory.JdkAccess;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DamagedLogException;

/** This process's one {@link RankLog}, which the agent needs before {@code Init} and the protocol after it. */
public final class ProcessLog {
    private static @Nullable RankLog log;

    private ProcessLog() {}

    /** Opens it on the first call. Throws {@code DiskFullException} if not even the ledger fits. */
    public static synchronized RankLog open(Path folder, int rank, Settings settings, Supervisor supervisor) {
        if (log == null) {
            JdkAccess.open();
            try {
                log = new RankLog(new FileDisk(folder), rank, LogLimits.of(settings), supervisor);
            } catch (DamagedLogException e) {
                throw supervisor.replayFailed("rank " + rank + "'s log is damaged: " + e.getMessage() + ".");
            }
        }
        return log;
    }
}
