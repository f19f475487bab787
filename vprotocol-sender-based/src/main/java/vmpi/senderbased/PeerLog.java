package vmpi.senderbased;

import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.JournalReader;

/** What one peer has stored, as far as it concerns this rank. It makes no difference whether that peer is alive. */
final class PeerLog {
    private final Disk disk;
    private final int self;
    private final int peer;
    private @Nullable Ledger ledger;
    private @Nullable JournalReader payloads;
    private @Nullable JournalReader events;

    /** How far this rank has looked through the peer's payloads, and through its events. */
    long payloadsRead;

    long eventsRead;

    /** The position of the first match that was skipped, since its acknowledgement was to come over the connection. */
    long firstMatchSkipped = Long.MAX_VALUE;

    PeerLog(Disk disk, int self, int peer) {
        this.disk = disk;
        this.self = self;
        this.peer = peer;
    }

    /** The peer's count for this rank; 0 if the peer has yet to start. */
    long count(Ledger.Count count) {
        Ledger opened = ledger();
        return opened == null ? 0 : opened.get(count, self);
    }

    /** The peer's answer to this rank's latest withdrawal, which it has matched, and which is of message {@code number}. */
    boolean hasWithdrawn(long number) {
        disk.refresh(peer, true);
        long verdict = count(Ledger.Count.VERDICT);
        if (verdict != Ledger.verdict(number, true) && verdict != Ledger.verdict(number, false)) {
            throw new DamagedLogException("rank " + peer + "'s ledger does not say whether rank " + self
                    + " has cancelled its message " + number);
        }
        return verdict == Ledger.verdict(number, true);
    }

    boolean saves() {
        Ledger opened = ledger();
        return opened != null && opened.saves();
    }

    /** Whether it has saved often enough to have released anything. */
    boolean hasCheckpoint() {
        Ledger opened = ledger();
        return opened != null && opened.oldestCheckpoint() > 0;
    }

    boolean hasStopped() {
        Ledger opened = ledger();
        return opened != null && opened.isStopped();
    }

    JournalReader payloads() {
        if (payloads == null) {
            payloads = open(Journal.PAYLOADS);
        }
        return payloads;
    }

    JournalReader events() {
        if (events == null) {
            events = open(Journal.EVENTS);
        }
        return events;
    }

    private JournalReader open(Journal journal) {
        disk.refresh(peer, true);
        JournalReader reader = journal.read(disk, peer);
        if (reader == null) {
            throw new DamagedLogException("rank " + peer + "'s log is missing");
        }
        return reader;
    }

    private @Nullable Ledger ledger() {
        disk.refresh(peer, false);
        if (ledger == null) {
            ledger = Ledger.peek(disk, peer);
        }
        return ledger;
    }
}
