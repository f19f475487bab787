package vmpi.senderbased;

import org.agrona.collections.LongHashSet;
import org.jspecify.annotations.Nullable;
import vmpi.name.Directory;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.Run;
import vmpi.vprotocol.log.Testimony;
import vmpi.vprotocol.log.Witnesses;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.JournalReader;

/** What one peer has stored, as far as it concerns this rank. It makes no difference whether that peer is alive. */
final class PeerLog {
    private final Disk disk;
    private final int self;
    private final Directory directory;
    final int peer;
    private int incarnation;
    private boolean hasBeenRemote;
    private @Nullable JournalReader held;
    private @Nullable Ledger ledger;
    private @Nullable JournalReader payloads;
    private @Nullable JournalReader events;

    /** How far this rank has looked through the peer's payloads, and through its events. */
    long payloadsRead;

    long eventsRead;

    /** Where the search of its held messages has stopped, and the number that it was for. */
    long heldRead;

    long heldWanted;

    /** The position of the first match that was read and not acted on, since its acknowledgement was to come over the connection. */
    long firstMatchDeferred = Long.MAX_VALUE;

    /** The numbers of this rank's synchronous messages that the peer has skipped, as far as its events have been read. */
    final LongHashSet skipped = new LongHashSet();

    PeerLog(Disk disk, Directory directory, int peer) {
        this.disk = disk;
        this.directory = directory;
        this.self = directory.self();
        this.peer = peer;
    }

    /** Catches up with a peer on another host. */
    PeerLog refresh() {
        disk.refresh(peer, true);
        return this;
    }

    /** Forgets all that has been read from another host. The peer may have lost its payload log, and have less of it now. */
    void reopen() {
        hasBeenRemote |= !directory.isLocal(peer);
        if (hasBeenRemote) {
            ledger = null;
            payloads = null;
            events = null;
            held = null;
            heldRead = 0;
            refresh();
        }
    }

    /** The incarnation that this process knows of, and from which on all that it reads has been read. */
    int incarnation() {
        int current = directory.incarnation(peer);
        if (current != incarnation) {
            incarnation = current;
            reopen();
        }
        return current;
    }

    boolean isRegenerating() {
        Ledger opened = ledger();
        return opened != null && opened.isRegenerating();
    }

    boolean isCatchingUp() {
        Ledger opened = ledger();
        return opened != null && opened.isCatchingUp();
    }

    Testimony testimony() {
        return disk instanceof Witnesses hosts ? hosts.testimonyOf(peer) : Testimony.of(disk, peer, self);
    }

    /** Its run, which covers all that has been read of its logs. */
    Run run() {
        return disk instanceof Witnesses hosts ? hosts.runOf(peer) : Run.NONE;
    }

    /** Null if the peer has none. */
    @Nullable
    JournalReader held() {
        Ledger opened = ledger();
        if (held == null && opened != null && opened.has(Journal.HELD)) {
            held = open(Journal.HELD);
        }
        return held;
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

    boolean isReleasing() {
        Ledger opened = ledger();
        return opened != null && opened.isReleasing();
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
        incarnation();
        if (payloads == null) {
            payloads = open(Journal.PAYLOADS);
        }
        return payloads;
    }

    JournalReader events() {
        incarnation();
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
        incarnation();
        disk.refresh(peer, false);
        if (ledger == null) {
            ledger = Ledger.peek(disk, peer);
        }
        return ledger;
    }
}
