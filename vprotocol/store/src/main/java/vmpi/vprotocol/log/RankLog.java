package vmpi.vprotocol.log;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import vmpi.control.Supervisor;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.DiskFullException;
import vmpi.vprotocol.store.JournalReader;
import vmpi.vprotocol.store.JournalWriter;
import vmpi.vprotocol.store.Quota;
import vmpi.vprotocol.store.Words;

/**
 * One process's access to its rank's ledger and journals, and the one place where logging is given up. Any thread may
 * use it; each journal has one user at a time.
 */
public final class RankLog {
    private final Disk disk;
    private final int rank;
    private final LogLimits limits;
    private final Supervisor supervisor;
    private final Quota quota;
    private final Ledger ledger;
    private final Map<Journal, JournalWriter> writers = new EnumMap<>(Journal.class);
    private Copies copies = Copies.NONE;
    private volatile boolean stopped;
    private volatile int appliedEpoch;
    private volatile String fullness = "";
    private volatile String unreplayable = "";

    /** For threads that must not wait for this object. */
    private final List<JournalWriter> opened = new CopyOnWriteArrayList<>();

    /** Opens the rank's ledger. Like {@link #writer}, it may throw {@link DiskFullException} or {@link DamagedLogException}. */
    public RankLog(Disk disk, int rank, LogLimits limits, Supervisor supervisor) {
        this.disk = disk;
        this.rank = rank;
        this.limits = limits;
        this.supervisor = supervisor;
        this.quota = new Quota(limits.quotaBytes());
        this.ledger = Ledger.open(disk, rank, limits.peers());
        this.stopped = supervisor.isOfflineReplay();
    }

    public Disk disk() {
        return disk;
    }

    public Supervisor supervisor() {
        return supervisor;
    }

    public int rank() {
        return rank;
    }

    public LogLimits limits() {
        return limits;
    }

    public Quota quota() {
        return quota;
    }

    public Copies copies() {
        return copies;
    }

    /** Comes before any other use. */
    public void keepCopies(Copies kept) {
        copies = kept;
    }

    public Ledger ledger() {
        return ledger;
    }

    /** Opens one of this rank's journals, or makes it. */
    public synchronized JournalWriter writer(Journal journal) {
        return writers.computeIfAbsent(journal, this::open);
    }

    /** A new reader of one of this rank's journals. */
    public JournalReader reader(Journal journal) {
        writer(journal);
        return Objects.requireNonNull(journal.read(disk, rank));
    }

    /**
     * Maps an item whose first word is its format. A new one is handed to {@code filler}; one that has gone is damage.
     */
    public synchronized Words item(Item item, int bytes, int format, Consumer<Words> filler) {
        String owner = "rank " + rank + "'s " + item.fileName();
        Words words = new Words(disk.map(rank, item.fileName(), bytes), owner);
        if (!words.hasVersion(0, format)) {
            if (ledger.has(item)) {
                throw new DamagedLogException(owner + " is missing");
            }
            filler.accept(words);
            words.set(0, format);
        }
        ledger.add(item);
        copies.onOutcome();
        return words;
    }

    /** Notes in the ledger that the seed has been stored, so that its loss is noticed. */
    public synchronized void addSeed() {
        ledger.addSeed();
        copies.onOutcome();
    }

    /** How much the journals hold. Like the next two, it never waits, and may lag. */
    public long retainedBytes() {
        long sum = 0;
        for (JournalWriter writer : opened) {
            sum += writer.retainedBytes();
        }
        return sum;
    }

    /** The same with what has been trimmed. */
    public long writtenBytes() {
        long sum = 0;
        for (JournalWriter writer : opened) {
            sum += writer.end();
        }
        return sum;
    }

    /** Why this process has found that the rank cannot recover by itself; empty if it has not. */
    public String unreplayable() {
        return unreplayable;
    }

    /** Whether logging has been given up. Nothing may be appended from then on. */
    public boolean isStopped() {
        return stopped;
    }

    /** Adds a clause to what {@link #stop(DiskFullException)} will say. */
    public void explainFullness(String clause) {
        fullness = clause;
    }

    /** Gives up logging for lack of room. Returns once the job is marked as unprotected. */
    public synchronized void stop(DiskFullException cause) {
        if (!stopped) {
            String reason = "rank " + rank + "'s log is full (" + cause.getMessage() + ")" + fullness;
            ledger.setObstacle(reason, true);
            unreplayable = reason;
            supervisor.unprotected(
                    reason + ".\nThe job goes on without protection. "
                            + "Let every rank save checkpoints (vdump status shows what is in the way), raise mpi.vprotocol.max.size, or move mpi.vprotocol.dir to a larger disk.",
                    appliedEpoch);
            stopped = true;
        }
    }

    /** Whether the logs describe all that this rank has done. */
    public boolean isReplayable() {
        try {
            return ledger.obstacle().isEmpty();
        } catch (DamagedLogException e) {
            throw damaged(e);
        }
    }

    /** Marks the rank as one whose crash takes the fallback, and says so the first time. It goes on logging for others. */
    public synchronized void cannotReplay(String reason, String advice) {
        if (isReplayable()) {
            ledger.setObstacle(reason, false);
            copies.onOutcome();
            unreplayable = reason;
            supervisor.warn(reason + ", so it cannot recover by itself: its crash takes the fallback. " + advice);
        }
    }

    /** The rank has made its undo log, and is about to change a file. */
    public synchronized void changesFiles() {
        ledger.add(Journal.UNDO);
        supervisor.changesFiles();
    }

    /** Notes that this rank has learnt of every restart up to {@code epoch}. */
    public void epochApplied(int epoch) {
        appliedEpoch = epoch;
    }

    /** Has the job take the fallback. Never returns; write {@code throw} before it. */
    public Error damaged(DamagedLogException cause) {
        return supervisor.replayFailed("a log that rank " + rank + " needs is damaged: " + cause.getMessage() + ".");
    }

    private JournalWriter open(Journal journal) {
        journal.read(disk, rank);
        JournalWriter writer = journal.write(disk, rank, limits, quota);
        ledger.add(journal);
        opened.add(writer);
        return writer;
    }
}
