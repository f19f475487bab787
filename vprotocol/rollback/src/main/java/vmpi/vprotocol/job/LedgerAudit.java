package vmpi.vprotocol.job;

import java.util.List;
import org.agrona.concurrent.AtomicBuffer;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.log.EventRecord;
import vmpi.vprotocol.log.Item;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.Ledger.Count;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.JournalReader;
import vmpi.vprotocol.store.Words;

/**
 * Finds a torn ledger: one whose words are each valid, but which no kill could have left beside the rank's other files.
 * A power cut does that, by keeping some pages new and others old. {@link Audit} finds counts of messages that are ahead
 * of the logs; this finds words that are behind the logs and checkpoints, or that contradict each other.
 */
public final class LedgerAudit {
    private final Disk disk;
    private final int rank;
    private final Ledger ledger;

    private LedgerAudit(Disk disk, int rank, Ledger ledger) {
        this.disk = disk;
        this.rank = rank;
        this.ledger = ledger;
    }

    /**
     * Throws {@link DamagedLogException} at the first contradiction. The rank must not be running.
     *
     * @param checkpoints those of the rank that are whole
     */
    public static void check(Disk disk, int rank, int peers, List<Snapshot> checkpoints) {
        Ledger ledger = Ledger.peek(disk, rank);
        if (ledger == null || ledger.isStopped()) {
            return;
        }
        LedgerAudit audit = new LedgerAudit(disk, rank, ledger);
        audit.checkListOfFiles();
        for (int peer = 0; peer < peers; peer++) {
            audit.checkCounts(peer);
        }
        audit.checkOldest(checkpoints);
        checkpoints.forEach(audit::checkAgainst);
        if (ledger.obstacle().isEmpty()) {
            audit.checkAgainstEvents();
        }
    }

    /** The undo log is listed only once the rank has changed a file. */
    private void checkListOfFiles() {
        for (Journal journal : Journal.values()) {
            if (journal != Journal.UNDO && !ledger.has(journal)) {
                require(end(journal) == 0, "does not list its " + journal.fileName() + " log");
            }
        }
        for (Item item : Item.values()) {
            if (ledger.has(item) && !exists(item)) {
                throw new DamagedLogException("rank " + rank + "'s " + item.fileName() + " is missing");
            }
        }
        if (ledger.hasSeed() && !exists(Item.PROCESS) && !exists(Item.SEED)) {
            throw new DamagedLogException("rank " + rank + "'s seed is missing");
        }
    }

    private boolean exists(Item item) {
        AtomicBuffer stored = disk.peek(rank, item.fileName());
        return stored != null && new Words(stored, "rank " + rank + "'s " + item.fileName()).get(0) != 0;
    }

    private void checkCounts(int peer) {
        long consumed = ledger.get(Count.CONSUMED, peer);
        require(
                ledger.get(Count.RELEASED, peer) <= consumed && consumed <= ledger.get(Count.SEEN, peer),
                "has counts of rank " + peer + "'s messages that contradict each other");
    }

    private void checkOldest(List<Snapshot> checkpoints) {
        long oldest = ledger.oldestCheckpoint();
        if (oldest == 0) {
            JournalReader events = Journal.EVENTS.read(disk, rank);
            require(
                    events == null || events.gapEnd() == 0,
                    "allows a replay from the top, though its logs are trimmed");
        } else if (checkpoints.stream().noneMatch(checkpoint -> checkpoint.sequence() >= oldest)) {
            throw new DamagedLogException(
                    "rank " + rank + " has no whole checkpoint left, and its logs have been trimmed");
        }
    }

    /** The ledger and the journals are forced to disk before a checkpoint is written. */
    private void checkAgainst(Snapshot checkpoint) {
        String older = "is older than its checkpoint " + checkpoint.sequence();
        Snapshot.Point point = checkpoint.now();
        require(ledger.calls() >= point.calls(), older);
        checkDigest(point.calls(), point.callDigest());
        long[] consumed = checkpoint.host().consumed();
        for (int peer = 0; peer < consumed.length; peer++) {
            long sent = checkpoint.host().channels().get(peer).sent();
            require(ledger.get(Count.SENT, peer) >= sent && ledger.get(Count.SEEN, peer) >= consumed[peer], older);
        }
        if (end(Journal.PAYLOADS) < point.payloads()
                || end(Journal.EVENTS) < point.events()
                || end(Journal.CLOCKS) < checkpoint.side().end()
                || end(Journal.FILES) < checkpoint.files().log().end()) {
            throw new DamagedLogException(
                    "rank " + rank + "'s logs end before its checkpoint " + checkpoint.sequence());
        }
    }

    /** An event belongs to a finished call or to the one under way. Each call that is suspended adds one under way. */
    private void checkAgainstEvents() {
        JournalReader reader = Journal.EVENTS.read(disk, rank);
        EventRecord event = new EventRecord();
        long lastBegun = ledger.calls() + 1;
        for (long position = 0; reader != null && reader.seek(position); position = reader.next()) {
            event.decode(reader.head());
            if (event.suspends && event.position == lastBegun + 1) {
                lastBegun++;
            }
            require(
                    event.position <= lastBegun,
                    "counts " + ledger.calls() + " calls, though its event log has call " + event.position);
            if (!event.turn) {
                checkDigest(event.position, event.digest);
            }
        }
    }

    private void checkDigest(long calls, int digest) {
        require(calls != ledger.calls() || digest == ledger.callDigest(), "has the wrong digest for call " + calls);
    }

    private long end(Journal journal) {
        return journal.exists(disk, rank) ? journal.readRegardless(disk, rank).end() : 0;
    }

    private void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new DamagedLogException("rank " + rank + "'s ledger is torn: it " + otherwise);
        }
    }
}
