package vmpi.vprotocol.log;

import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.DiskFullException;
import vmpi.vprotocol.store.JournalWriter;
import vmpi.vprotocol.store.Quota;

/** The logs of all ranks, as whoever restarts them sees them. */
public final class JobLogs {
    private final Supplier<Disk> disks;
    private final int ranks;
    private final LogLimits limits;

    /** Each question opens a disk anew, so that losses show. */
    public JobLogs(Supplier<Disk> disks, int ranks, LogLimits limits) {
        this.disks = disks;
        this.ranks = ranks;
        this.limits = limits;
    }

    /** A number that grows whenever the rank gets further than any of its processes did before. */
    public long progress(int rank) {
        try (Disk disk = disks.get()) {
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
        try (Disk disk = disks.get()) {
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

    public Optional<String> obstacleToResume() {
        return Optional.empty();
    }

    public long checkpointProgress() {
        return 0;
    }

    public boolean rewind() {
        try (Disk disk = disks.get()) {
            for (int rank = 0; rank < ranks; rank++) {
                for (String name : disk.list(rank)) {
                    if (!name.endsWith(".shown")) disk.delete(rank, name);
                }
            }
        }
        return false;
    }

    /** Moves the last records of every journal from its tail into Chronicle. No rank may be running. */
    public void settle() {
        for (int rank = 0; rank < ranks; rank++) {
            for (Journal journal : Journal.values()) {
                try (Disk disk = disks.get()) {
                    if (journal.read(disk, rank) != null) {
                        writer(disk, rank, journal).drain();
                    }
                } catch (DiskFullException | DamagedLogException e) {
                    // The records stay in the tail, where every reader of ours finds them, or reports the damage.
                }
            }
        }
    }

    private JournalWriter writer(Disk disk, int rank, Journal journal) {
        return new JournalWriter(
                disk, rank, journal.fileName, journal.headBytes, limits.geometry(), new Quota(Long.MAX_VALUE));
    }
}
