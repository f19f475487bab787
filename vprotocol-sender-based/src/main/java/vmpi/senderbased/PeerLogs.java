package vmpi.senderbased;

import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.function.BiConsumer;
import org.agrona.collections.ArrayUtil;
import org.agrona.collections.MutableLong;
import org.jspecify.annotations.Nullable;
import vmpi.jit.DontInline;
import vmpi.memory.Region;
import vmpi.name.Directory;
import vmpi.pml.Checkpointer;
import vmpi.pml.Header;
import vmpi.pml.Host;
import vmpi.pml.Interposer;
import vmpi.vprotocol.log.Arrivals;
import vmpi.vprotocol.log.EventRecord;
import vmpi.vprotocol.log.Ledger.Count;
import vmpi.vprotocol.log.MessageRecord;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.log.Run;
import vmpi.vprotocol.log.RunWriter;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.DiskFullException;
import vmpi.vprotocol.store.JournalReader;
import vmpi.vprotocol.store.JournalWriter;

/** Gets from the peers' logs what the transports have lost: messages, payloads and acknowledgements. */
final class PeerLogs {
    private static final int NOBODY = -1;
    private static final int RETRIES = 2;

    private final RankLog log;
    private final Interposer.Below below;
    private final Directory directory;
    private final int self;
    private final Host host;
    private final MessageSearch search;
    private final Bookmarks bookmarks;
    private final Header found = new Header();

    /** Null in a job on one host. */
    private final @Nullable Arrivals arrivals;
    /** The message that was last found in the tail of a running sender. */
    private final Header atHand = new Header();

    private final EventRecord event = new EventRecord();
    private PeerLog[] logs = {};

    PeerLogs(RankLog log, Interposer.Below below) {
        this.log = log;
        this.below = below;
        this.directory = below.directory();
        this.self = log.rank();
        this.host = below.host();
        this.bookmarks = new Bookmarks(log);
        this.search = new MessageSearch(self, bookmarks);
        this.arrivals = directory.spansHosts() ? new Arrivals(log) : null;
        atHand.peer = NOBODY;
    }

    PeerLog of(int peer) {
        while (peer >= logs.length) {
            logs = ArrayUtil.add(logs, new PeerLog(log.disk(), directory, logs.length));
        }
        return logs[peer];
    }

    /** Reads messages from this rank's own copy of what its set-up received, or with null from their senders again. */
    void readFrom(@Nullable JournalReader copy) {
        search.readFrom(copy);
        Arrays.stream(logs).forEach(each -> each.payloadsRead = 0);
    }

    /** Whether the peer has logged a message for this rank that has not entered matching. */
    boolean hasMore(int peer) {
        return of(peer).count(Count.SENT) > host.arrived(peer);
    }

    /** Whether the set-up is being replayed from its copy, and had received no further message from the peer. */
    boolean isSetUpExhausted(int peer) {
        return search.readsSetUpCopy() && !search.has(of(peer), host.arrived(peer), searchStart(peer));
    }

    /**
     * Notes a message that has come from this incarnation of a peer, and returns whether it may be taken. A replacement reads the
     * note only after this process has learnt of it. So either it finds the note, or this finds the restart.
     */
    boolean witness(int peer, int incarnation, long number, int digest) {
        if (arrivals == null) {
            return true;
        }
        if (directory.incarnation(peer) == incarnation) {
            arrivals.note(peer, number, digest);
            VarHandle.fullFence();
        }
        return directory.incarnation(peer) == incarnation;
    }

    /** Notes where a message lies in its sender's log. */
    void bookmark(Header message) {
        bookmarks.note(message);
    }

    /** Stores choices that a message from this peer depends on. It comes before {@link #witness}. */
    void hold(int peer, long run, int offset, byte[] bytes, int length) {
        try {
            if (!log.isStopped()) {
                log.copies().hold(peer, run, offset, bytes, length);
            }
        } catch (DiskFullException e) {
            log.stop(e);
        }
    }

    void hold(int peer, Run run) {
        hold(peer, run.number(), 0, run.bytes(), run.bytes().length);
    }

    /** Enters the next message of a channel into matching. It must exist, or be on its way back into its sender's log. */
    void deliverNext(int peer) {
        deliverNext(peer, true);
    }

    /** As {@link #deliverNext}, but it returns false if the peer has just lost the message with its host. */
    boolean deliverNextIfThere(int peer) {
        return deliverNext(peer, false);
    }

    private boolean deliverNext(int peer, boolean waits) {
        PeerLog sender = of(peer);
        long number = host.arrived(peer);
        boolean taken = false;
        for (int failures = 0; !taken; ) {
            if (!waits && !hasMore(peer)) {
                return false;
            }
            int incarnation = sender.incarnation();
            try {
                if (waits) {
                    awaitRegenerated(sender, number);
                }
                JournalReader reader = search.find(sender, number, searchStart(peer));
                found.set(search.found).peer = peer;
                boolean isNew = arrivals != null && arrivals.isNew(peer, number) && !search.readsSetUpCopy();
                if (isNew) {
                    hold(peer, RunWriter.shownTo(self, sender.run()));
                }
                taken = !isNew
                        || witness(
                                peer,
                                incarnation,
                                number,
                                search.wasHeld() ? MessageRecord.digest(reader) : MessageRecord.digestAfter(reader));
                sender.payloadsRead = taken && !search.wasHeld() ? reader.next() : sender.payloadsRead;
            } catch (DamagedLogException e) {
                failures = onFailure(sender, number, failures, e);
            }
        }
        host.deliver(found);
        return true;
    }

    /** The log may have been trimmed, or have moved to another host, as it was read. Returns how often in a row neither explains it. */
    private int onFailure(PeerLog sender, long number, int failures, DamagedLogException failure) {
        sender.reopen();
        if (mayYetCome(sender, number)) {
            return 0;
        }
        if (failures == RETRIES) {
            throw failure;
        }
        return failures + 1;
    }

    /** A rank that has lost its payload log may need messages that another, which was lost with it, has yet to send again. */
    private boolean mayYetCome(PeerLog sender, long number) {
        return !search.readsSetUpCopy()
                && (log.ledger().isRegenerating() || sender.isRegenerating())
                && sender.peer != self
                && sender.count(Count.SENT) <= number
                && !below.supervisor().isOfflineReplay();
    }

    private void awaitRegenerated(PeerLog sender, long number) {
        for (int rounds = 0;
                mayYetCome(sender, number) && mayYetCome(sender.refresh(), number);
                rounds = Math.min(rounds + 1, Integer.MAX_VALUE - 1)) {
            if (log.ledger().isRegenerating()) {
                // A sender that was lost with this rank reads that as a demand.
                log.ledger().raise(Count.SEEN, sender.peer, number + 1);
            }
            below.idler().awaitLog(rounds);
        }
    }

    private long searchStart(int peer) {
        return Math.max(of(peer).payloadsRead, host.lastLocator(peer));
    }

    /** Whether {@link #fetch} can copy this message straight from its sender's tail. */
    @DontInline
    boolean isAtHand(Header message) {
        PeerLog sender = of(message.peer);
        boolean found = !search.readsSetUpCopy()
                && sender.count(Count.SENT) > message.number
                && sender.payloads().isInTail(message.locator, message.length);
        atHand.set(message).peer = found ? message.peer : NOBODY;
        return found;
    }

    @DontInline
    void fetch(Header message, Region into) {
        boolean copied = atHand.peer == message.peer
                && atHand.number == message.number
                && of(message.peer).payloads().readBodyFromTail(message.locator, message.length, into);
        atHand.peer = NOBODY;
        if (!copied) {
            readMessage(message, into, MessageRecord::readPayload);
        }
    }

    /** A try that has failed is taken up where it stopped. */
    void copyPayload(Header message, Checkpointer.Sink out) {
        MutableLong copied = new MutableLong();
        readMessage(
                message,
                out,
                (reader, sink) -> MessageRecord.copyPayload(reader, copied.get(), piece -> {
                    sink.write(piece);
                    copied.addAndGet(piece.length());
                }));
    }

    private <T> void readMessage(Header message, T target, BiConsumer<JournalReader, T> action) {
        PeerLog sender = of(message.peer);
        for (int failures = 0; ; ) {
            try {
                awaitRegenerated(sender, message.number);
                action.accept(search.find(sender, message.number, message.locator), target);
                return;
            } catch (DamagedLogException e) {
                failures = onFailure(sender, message.number, failures, e);
            }
        }
    }

    /** Appends the first {@code count} messages from {@code peer} to a journal, with their source as their peer. */
    void copy(int peer, long count, JournalWriter target) {
        PeerLog sender = of(peer);
        int failures = 0;
        for (long number = 0, position = 0; number < count; ) {
            if (sender.hasStopped() && number >= sender.count(Count.SENT)) {
                throw new DiskFullException("rank " + peer + " has stopped logging", null);
            }
            try {
                awaitRegenerated(sender, number);
                JournalReader reader = search.find(sender, number, position);
                MessageRecord.copy(reader, peer, 0, target);
                position = search.wasHeld() ? position : reader.next();
                number++;
                failures = 0;
            } catch (DamagedLogException e) {
                failures = onFailure(sender, number, failures, e);
            }
        }
    }

    /** The connection to {@code peer} is gone, so the matches that were deferred must be read after all. */
    void reconsiderMatches(int peer) {
        PeerLog receiver = of(peer);
        receiver.eventsRead = Math.min(receiver.eventsRead, receiver.firstMatchDeferred);
        receiver.firstMatchDeferred = Long.MAX_VALUE;
    }

    /**
     * Completes the synchronous sends below number {@code limit} that {@code peer} has logged as matched. A later one
     * may have a grant on its way, which asks for the payload. Returns whether the peer had logged more.
     */
    boolean collectAcknowledgements(int peer, long limit) {
        PeerLog receiver = of(peer);
        long end = receiver.count(Count.SYNCHRONOUS_MATCHES);
        if (end <= receiver.eventsRead) {
            return false;
        }
        readSynchronousEvents(receiver, end, limit);
        // The peer trims the record of a match only after it has counted the message as consumed.
        // What has been read of a ledger on another host may be older than that trim.
        long consumed = Math.min(limit, receiver.refresh().count(Count.CONSUMED));
        // That count also covers skipped messages, which the peer has named in events before raising it.
        // If some events are still unread, the next look reads them and comes here again.
        if (receiver.count(Count.SYNCHRONOUS_MATCHES) == end) {
            host.acknowledgeBelow(peer, consumed, receiver.skipped::contains);
        }
        return true;
    }

    private void readSynchronousEvents(PeerLog receiver, long end, long limit) {
        JournalReader reader = receiver.events();
        for (boolean found = true; found && receiver.eventsRead < end; ) {
            found = reader.seek(receiver.eventsRead);
            if (reader.position() > receiver.eventsRead) {
                // The peer has trimmed unread events, perhaps with matches. Later events name all that is still
                // skipped.
                receiver.skipped.clear();
            }
            if (found && event.decode(reader.head()).synchronous && event.peerOrIndex == self) {
                onSynchronousEvent(receiver, reader.position(), limit);
            }
            receiver.eventsRead = found ? reader.next() : end;
        }
    }

    private void onSynchronousEvent(PeerLog receiver, long position, long limit) {
        if (!event.match) {
            receiver.skipped.add(event.number);
            return;
        }
        receiver.skipped.remove(event.number);
        if (event.number < limit) {
            host.acknowledge(receiver.peer, event.number);
        } else {
            receiver.firstMatchDeferred = Math.min(receiver.firstMatchDeferred, position);
        }
    }
}
