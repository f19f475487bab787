package vmpi.vprotocol.checkpoint;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import vmpi.control.Supervisor;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DamagedLogException;

/** Finds the checkpoint from which a new process starts. */
public final class StartingPoint {
    private StartingPoint() {}

    /** The newest that is intact; null for the top. An offline replay starts as early as it can, to show the most. */
    public static @Nullable Snapshot find(RankLog log, Supervisor supervisor) {
        CheckpointStore store = new CheckpointStore(log.disk(), log.rank(), log.limits());
        long oldest = log.ledger().oldestCheckpoint();
        List<Long> candidates = new ArrayList<>(store.sequences());
        if (supervisor.isOfflineReplay()) {
            if (oldest == 0) {
                return null;
            }
            Collections.reverse(candidates);
        }
        for (long sequence : candidates) {
            try {
                if (sequence >= oldest) {
                    return store.verify(sequence);
                }
            } catch (DamagedLogException e) {
                supervisor.warn(e.getMessage() + ". Falling back to what came before it.");
            }
        }
        if (oldest > 0) {
            throw new DamagedLogException("it has no whole checkpoint left, and its logs have been trimmed");
        }
        return null;
    }
}
