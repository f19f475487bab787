package vmpi.vprotocol.log;

import java.util.Optional;
import java.util.function.IntPredicate;
import vmpi.mca.Settings;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.DiskFullException;
import vmpi.vprotocol.store.JournalWriter;
import vmpi.vprotocol.store.Quota;

/** The logs of all ranks, as whoever restarts them sees them. Use a newly opened {@link Disk}, so that losses show. */
public final class JobLogs {
    private final Disk disk;
    private final int ranks;

    public JobLogs(Disk disk, int ranks) {
        this.disk = disk;
        this.ranks = ranks;
    }

    /** A number that grows whenever the rank gets further than any of its processes did before. */
    public long progress(int rank) {
        try {
            Ledger ledger = Ledger.peek(disk, rank);
            return ledger == null ? 0 : ledger.calls();
        } catch (DamagedLogException reportedAsAnObstacle) {
            return 0;
        }
    }

    /**
     * Why {@code crashed} cannot be replayed alone, if it cannot.
     *
     * @param initialized which ranks are known to have got through {@code Init}, and so must have logs
     */
    public Optional<String> obstacle(int crashed, IntPredicate initialized) {
        try {
            for (int rank = 0; rank < ranks; rank++) {
                Ledger ledger = Ledger.peek(disk, rank);
                if (ledger == null && initialized.test(rank)) {
                    throw new DamagedLogException("rank " + rank + "'s log is missing");
                }
                if (ledger != null && ledger.obstacle().isPresent() && (rank == crashed || ledger.isStopped())) {
                    return ledger.obstacle();
                }
            }
            return Optional.empty();
        } catch (DamagedLogException e) {
            return Optional.of("a log is damaged: " + e.getMessage());
        }
    }

    /** Moves the last records of every journal from its tail into Chronicle. No rank may be running. */
    public void settle(Settings settings) {
        for (int rank = 0; rank < ranks; rank++) {
            for (Journal journal : Journal.values()) {
                try {
                    if (journal.read(disk, rank) != null) {
                        writer(rank, journal, LogLimits.of(settings)).drain();
                    }
                } catch (DiskFullException | DamagedLogException e) {
                    // The records stay in the tail, where every reader of ours finds them, or reports the damage.
                }
            }
        }
    }

    private JournalWriter writer(int rank, Journal journal, LogLimits limits) {
        return new JournalWriter(
                disk, rank, journal.fileName, journal.headBytes, limits.geometry(), new Quota(Long.MAX_VALUE));
    }
}
