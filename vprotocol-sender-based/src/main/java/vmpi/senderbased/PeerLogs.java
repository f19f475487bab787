package vmpi.senderbased;

import java.util.Arrays;
import org.agrona.collections.ArrayUtil;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;
import vmpi.pml.Header;
import vmpi.pml.Host;
import vmpi.vprotocol.log.EventRecord;
import vmpi.vprotocol.log.Ledger.Count;
import vmpi.vprotocol.log.MessageRecord;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.DiskFullException;
import vmpi.vprotocol.store.JournalReader;
import vmpi.vprotocol.store.JournalWriter;

/** Gets from the peers' logs what the transports have lost: messages, payloads and acknowledgements. */
final class PeerLogs {
    private static final int NOBODY = -1;

    private final Disk disk;
    private final int self;
    private final Host host;
    private final Header found = new Header();
    private final Header fetched = new Header();
    /** The message that was last found in the tail of a running sender. */
    private final Header atHand = new Header();

    private final EventRecord event = new EventRecord();
    private PeerLog[] logs = {};
    private @Nullable JournalReader setUpCopy;

    PeerLogs(Disk disk, int self, Host host) {
        this.disk = disk;
        this.self = self;
        this.host = host;
        atHand.peer = NOBODY;
    }

    PeerLog of(int peer) {
        while (peer >= logs.length) {
            logs = ArrayUtil.add(logs, new PeerLog(disk, self, logs.length));
        }
        return logs[peer];
    }

    /** Reads messages from this rank's own copy of what its set-up received, or with null from their senders again. */
    void readFrom(@Nullable JournalReader copy) {
        setUpCopy = copy;
        Arrays.stream(logs).forEach(log -> log.payloadsRead = 0);
    }

    /** Whether the peer has logged a message for this rank that has not entered matching. */
    boolean hasMore(int peer) {
        return of(peer).count(Count.SENT) > host.arrived(peer);
    }

    /** Whether the set-up is being replayed from its copy, and had received no further message from the peer. */
    boolean isSetUpExhausted(int peer) {
        return setUpCopy != null && !seek(peer, host.arrived(peer), searchStart(peer));
    }

    /** Enters the next message of a channel into matching. It must exist. */
    void deliverNext(int peer) {
        of(peer).payloadsRead =
                find(peer, host.arrived(peer), searchStart(peer)).next();
        found.set(fetched).peer = peer;
        host.deliver(found);
    }

    /** Returns a reader at a message from {@code peer}, at or after {@code from}. Its head is in {@link #fetched}. */
    private JournalReader find(int peer, long number, long from) {
        if (!skim(peer, number, from) && !seekAfresh(peer, number, from)) {
            throw new DamagedLogException("rank " + peer + "'s log lacks its message " + number + " to rank " + self);
        }
        return reader(peer);
    }

    /** Reads only the heads of the messages to others. If that fails, a search that checks them all says why. */
    private boolean skim(int peer, long number, long from) {
        JournalReader reader = reader(peer);
        int addressee = setUpCopy == null ? self : peer;
        try {
            for (long position = from;
                    reader.seek(MessageRecord.skimTo(reader, position, addressee));
                    position = reader.next()) {
                if (MessageRecord.decode(reader, fetched).peer == addressee && fetched.number >= number) {
                    return fetched.number == number;
                }
            }
        } catch (DamagedLogException e) {
            // The log may also have been trimmed meanwhile.
        }
        return false;
    }

    private boolean seekAfresh(int peer, long number, long from) {
        disk.refresh(peer, true);
        return seek(peer, number, from);
    }

    private long searchStart(int peer) {
        return Math.max(of(peer).payloadsRead, host.lastLocator(peer));
    }

    private boolean seek(int peer, long number, long from) {
        JournalReader reader = reader(peer);
        for (long position = from; reader.seek(position); position = reader.next()) {
            MessageRecord.decode(reader, fetched);
            if (fetched.peer == (setUpCopy == null ? self : peer) && fetched.number >= number) {
                return fetched.number == number;
            }
        }
        return false;
    }

    /** Whether {@link #fetch} can copy this message straight from its sender's tail. */
    boolean isAtHand(Header message) {
        PeerLog log = of(message.peer);
        boolean found = setUpCopy == null
                && log.count(Count.SENT) > message.number
                && log.payloads().isInTail(message.locator, message.length);
        atHand.set(message).peer = found ? message.peer : NOBODY;
        return found;
    }

    void fetch(Header message, Region into) {
        boolean copied = atHand.peer == message.peer
                && atHand.number == message.number
                && of(message.peer).payloads().readBodyFromTail(message.locator, message.length, into);
        atHand.peer = NOBODY;
        if (!copied) {
            MessageRecord.readPayload(find(message.peer, message.number, message.locator), into);
        }
    }

    /** Appends the first {@code count} messages from {@code peer} to a journal, with their source as their peer. */
    void copy(int peer, long count, JournalWriter target) {
        UnsafeBuffer head = new UnsafeBuffer(new byte[MessageRecord.BYTES]);
        for (long number = 0, position = 0; number < count; number++) {
            if (of(peer).hasStopped() && number >= of(peer).count(Count.SENT)) {
                throw new DiskFullException("rank " + peer + " has stopped logging", null);
            }
            JournalReader reader = find(peer, number, position);
            Region body = Region.of(new long[Math.toIntExact(fetched.length / Long.BYTES + 1)])
                    .narrow(0, fetched.length);
            MessageRecord.readPayload(reader, body);
            MessageRecord.decode(reader, found).peer = peer;
            MessageRecord.encode(head, found, 0, 0);
            target.append(head, body);
            position = reader.next();
        }
    }

    /** The connection to {@code peer} is gone, so the matches that were skipped must be read after all. */
    void reconsiderMatches(int peer) {
        PeerLog log = of(peer);
        log.eventsRead = Math.min(log.eventsRead, log.firstMatchSkipped);
        log.firstMatchSkipped = Long.MAX_VALUE;
    }

    /**
     * Completes the synchronous sends below number {@code limit} that {@code peer} has logged as matched. A later one
     * may have a grant on its way, which asks for the payload. Returns whether the peer had logged more.
     */
    boolean collectAcknowledgements(int peer, long limit) {
        PeerLog log = of(peer);
        long end = log.count(Count.SYNCHRONOUS_MATCHES);
        if (end <= log.eventsRead) {
            return false;
        }
        JournalReader reader = log.events();
        while (log.eventsRead < end && reader.seek(log.eventsRead)) {
            if (event.decode(reader.head()).synchronous && event.peerOrIndex == self) {
                if (event.number < limit) {
                    host.acknowledge(peer, event.number);
                } else {
                    log.firstMatchSkipped = Math.min(log.firstMatchSkipped, reader.position());
                }
            }
            log.eventsRead = reader.next();
        }
        log.eventsRead = Math.max(log.eventsRead, end);
        // The peer trims the record of a match only after it has counted the message as consumed.
        long consumed = Math.min(limit, log.count(Count.CONSUMED));
        for (long oldest = host.oldestUnmatched(peer); oldest < consumed; oldest = host.oldestUnmatched(peer)) {
            host.acknowledge(peer, oldest);
        }
        return true;
    }

    private JournalReader reader(int peer) {
        return setUpCopy == null ? of(peer).payloads() : setUpCopy;
    }
}
