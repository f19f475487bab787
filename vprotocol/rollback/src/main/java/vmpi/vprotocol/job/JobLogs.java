package vmpi.vprotocol.job;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import vmpi.pml.HostState;
import vmpi.vprotocol.checkpoint.CheckpointStore;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.log.Item;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.log.MessageRecord;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.DiskFullException;
import vmpi.vprotocol.store.JournalWriter;
import vmpi.vprotocol.store.Quota;

/** The logs of a job that are on one disk. */
public final class JobLogs implements Logs {
    /** Items with this ending are {@code mpirun}'s own, though they lie among a rank's. */
    public static final String LAUNCHERS = ".shown";

    private final Supplier<Disk> disks;
    private final LogLimits limits;
    private int ranks;

    /** Each method opens a new disk, so that it notices files that have been deleted since. */
    public JobLogs(Supplier<Disk> disks, int ranks, LogLimits limits) {
        this.disks = disks;
        this.ranks = ranks;
        this.limits = limits;
    }

    @Override
    public void grow(int peers) {
        ranks = Math.max(ranks, peers);
    }

    @Override
    public long calls(int rank) {
        try (Disk disk = disks.get()) {
            Ledger ledger = Ledger.peek(disk, rank);
            return ledger == null ? 0 : ledger.calls();
        } catch (DamagedLogException reportedAsAnObstacle) {
            return 0;
        }
    }

    @Override
    public long checkpoints(int rank) {
        try (Disk disk = disks.get()) {
            return new CheckpointStore(disk, rank, limits).newest();
        }
    }

    @Override
    public Optional<String> obstacle(IntPredicate crashed, IntPredicate initialized) {
        try (Disk disk = disks.get()) {
            for (int rank = 0; rank < ranks; rank++) {
                Ledger ledger = Ledger.peek(disk, rank);
                if (ledger == null && initialized.test(rank)) {
                    throw new DamagedLogException("rank " + rank + "'s log is missing");
                }
                if (ledger != null && ledger.obstacle().isPresent() && (crashed.test(rank) || ledger.isStopped())) {
                    return ledger.obstacle();
                }
            }
            return Optional.empty();
        } catch (DamagedLogException e) {
            return Optional.of("a log is damaged: " + e.getMessage());
        }
    }

    @Override
    public Optional<String> obstacleToResume() {
        return obstacle(rank -> true, rank -> false).or(() -> {
            try (Disk disk = disks.get()) {
                return new Audit(disk, ranks).faults().stream().findFirst().map(fault -> "a log is damaged: " + fault);
            }
        });
    }

    /** Neither undoes the program's files nor keeps the old logs. {@link Restarts} does both. */
    @Override
    public boolean rewind(boolean tryCheckpoints) {
        try {
            Optional<List<Snapshot>> cut = tryCheckpoints ? findCut(marks -> OptionalInt.empty()) : Optional.empty();
            if (cut.isPresent()) {
                rewindTo(cut.get());
                return true;
            }
        } catch (DamagedLogException | DiskFullException e) {
            // A restart from the top needs neither logs nor room.
        }
        eraseAll();
        return false;
    }

    int ranks() {
        return ranks;
    }

    LogLimits limits() {
        return limits;
    }

    Disk openDisk() {
        return disks.get();
    }

    /** One checkpoint of each rank, such that they agree. */
    Optional<List<Snapshot>> findCut(CutSearch.FileAgreement files) {
        try (Disk disk = disks.get()) {
            return new CutSearch(disk, ranks, limits, files).find();
        } catch (DamagedLogException e) {
            return Optional.empty();
        }
    }

    /** Of these checkpoints, one for each rank. */
    List<Snapshot> snapshots(List<Long> sequences) {
        try (Disk disk = disks.get()) {
            return IntStream.range(0, sequences.size())
                    .mapToObj(rank -> new CheckpointStore(disk, rank, limits).verify(sequences.get(rank)))
                    .toList();
        }
    }

    /** Where the rank's newest checkpoint lies in its undo log, if it has one and that is whole. */
    Optional<byte[]> newestUndoMark(int rank) {
        try (Disk disk = disks.get()) {
            CheckpointStore store = new CheckpointStore(disk, rank, limits);
            return Optional.of(store.verify(store.newest()).files().undo());
        } catch (DamagedLogException e) {
            return Optional.empty();
        }
    }

    /** If this is interrupted, it can be done again. */
    void rewindTo(List<Snapshot> cut) {
        force(cut);
        for (int rank = 0; rank < cut.size(); rank++) {
            rewind(rank, cut);
        }
    }

    /** Images may not be on disk yet. This comes before anything counts on these checkpoints alone. */
    void force(List<Snapshot> cut) {
        try (Disk disk = disks.get()) {
            for (int rank = 0; rank < cut.size(); rank++) {
                disk.forceBlob(rank, CheckpointStore.name(cut.get(rank).sequence()));
            }
        }
    }

    void eraseAll() {
        for (int rank = 0; rank < ranks; rank++) {
            erase(rank);
        }
    }

    public LoggedProgress progressOf(int rank) {
        try (Disk disk = disks.get()) {
            Ledger ledger = Ledger.peek(disk, rank);
            return ledger == null
                    ? LoggedProgress.NONE
                    : new LoggedProgress(
                            true,
                            ledger.calls(),
                            checkpoints(rank),
                            ledger.obstacle().orElse(""));
        } catch (DamagedLogException e) {
            return new LoggedProgress(true, 0, checkpoints(rank), "a log is damaged: " + e.getMessage());
        }
    }

    public void erase(int rank) {
        try (Disk disk = disks.get()) {
            erase(disk, rank);
        }
    }

    /** Moves the last records of every journal from its tail into Chronicle. No rank may be running. */
    public void settle() {
        for (int rank = 0; rank < ranks; rank++) {
            try (Disk disk = disks.get()) {
                disk.deleteUnfinished(rank);
            }
            for (Journal journal : Journal.values()) {
                try (Disk disk = disks.get()) {
                    if (journal.read(disk, rank) != null) {
                        writer(disk, rank, journal).drain();
                        disk.archive(rank, journal.fileName()).settle();
                    }
                } catch (DiskFullException | DamagedLogException e) {
                    // The records stay in the tail, where every reader of ours finds them, or reports the damage.
                }
            }
        }
    }

    /** The ledger goes first and is whole last, so that an interruption leaves logs that count as damaged. */
    private void rewind(int rank, List<Snapshot> cut) {
        Snapshot snapshot = cut.get(rank);
        try (Disk disk = disks.get()) {
            // A power cut may have damaged the messages that were never forced.
            boolean dropsUnforced =
                    snapshot.durableFrom() > 0 && CutSearch.hasInFlight(disk, cut, rank, snapshot.durableFrom());
            CheckpointStore store = new CheckpointStore(disk, rank, limits);
            boolean seeded = mayHaveSeed(disk, rank);
            long startedMs = startedMs(disk, rank, snapshot);
            disk.delete(rank, Ledger.NAME);
            Stream.of(Item.ARRIVALS, Item.RIDERS, Item.CLOCK_RUNS, Item.CLOCK_SLOTS, Item.FILE_SLOTS)
                    .forEach(item -> disk.delete(rank, item.fileName()));

            store.deleteIf(sequence -> sequence != snapshot.sequence());
            List<Journal> journals = Arrays.stream(Journal.values())
                    .filter(journal -> journal.exists(disk, rank))
                    .toList();
            Map<Integer, Long> reminded = new HashMap<>();
            for (Journal journal : journals) {
                JournalWriter writer = writer(disk, rank, journal);
                writer.rewind(
                        switch (journal) {
                            case PAYLOADS -> snapshot.now().payloads();
                            case EVENTS -> snapshot.now().events();
                            case CLOCKS -> snapshot.side().end();
                            case FILES -> snapshot.files().log().end();
                            case HELD ->
                                MessageRecord.endOfSent(
                                        journal.readRegardless(disk, rank),
                                        snapshot.host().channels());
                            case SETUP, UNDO -> writer.end();
                        });
                if (journal == Journal.EVENTS) {
                    writer.trim(snapshot.setUp().events(), snapshot.now().events());
                    reminded.putAll(Reminders.append(writer, cut, rank));
                } else if (journal == Journal.PAYLOADS && dropsUnforced) {
                    writer.trim(0, snapshot.durableFrom());
                }
            }
            Ledger.rebuild(disk, rank, limits.peers(), ledger -> {
                journals.forEach(ledger::add);
                ledger.setStartedMs(startedMs);
                ledger.setRevision(snapshot.revision());
                if (seeded) {
                    ledger.addSeed();
                }
                ledger.setCalls(snapshot.now().calls(), snapshot.now().callDigest());
                ledger.setOldestCheckpoint(snapshot.sequence());
                reminded.forEach((peer, end) -> ledger.raise(Ledger.Count.SYNCHRONOUS_MATCHES, peer, end));
                long[] consumed = snapshot.host().consumed();
                for (int peer = 0; peer < consumed.length; peer++) {
                    HostState.Channel channel = snapshot.host().channels().get(peer);
                    ledger.raise(Ledger.Count.SENT, peer, channel.sent());
                    ledger.raise(Ledger.Count.SEEN, peer, channel.arrived());
                    ledger.raise(Ledger.Count.CONSUMED, peer, consumed[peer]);
                    ledger.raise(Ledger.Count.RELEASED, peer, consumed[peer]);
                }
            });
        }
    }

    private static boolean mayHaveSeed(Disk disk, int rank) {
        try {
            Ledger ledger = Ledger.peek(disk, rank);
            return ledger == null || ledger.hasSeed();
        } catch (DamagedLogException e) {
            return true;
        }
    }

    /** If the ledger is gone, any time will do that says whether the rank has logged its files. */
    private static long startedMs(Disk disk, int rank, Snapshot snapshot) {
        try {
            Ledger ledger = Ledger.peek(disk, rank);
            if (ledger != null) {
                return ledger.startedMs();
            }
        } catch (DamagedLogException e) {
            // The checkpoint tells whether files were logged.
        }
        return snapshot.files().log().state().length == 0 ? 0 : System.currentTimeMillis();
    }

    private void erase(Disk disk, int rank) {
        new CheckpointStore(disk, rank, limits).deleteIf(sequence -> true);
        disk.delete(rank, Ledger.NAME);
        for (String name : disk.list(rank)) {
            if (!name.endsWith(LAUNCHERS)) {
                disk.delete(rank, name);
            }
        }
    }

    private JournalWriter writer(Disk disk, int rank, Journal journal) {
        return journal.write(disk, rank, limits, new Quota(Long.MAX_VALUE));
    }
}
