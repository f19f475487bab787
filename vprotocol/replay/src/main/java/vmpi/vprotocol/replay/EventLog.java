package vmpi.vprotocol.replay;

import java.util.List;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;
import vmpi.pml.Header;
import vmpi.pml.Operation;
import vmpi.pml.Pml;
import vmpi.vprotocol.log.EventRecord;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DiskFullException;
import vmpi.vprotocol.store.JournalReader;
import vmpi.vprotocol.store.JournalWriter;
import vmpi.vprotocol.store.PackedHead;

/**
 * This rank's log of matches and outcomes. A process first takes, in order, the events that earlier ones left, and then
 * appends its own.
 *
 * <p>An event is committed
 * before the method that logs it returns, and so before anything that depends on it can be seen.
 */
public final class EventLog {
    static final Region NO_BODY = new Region();

    private final RankLog log;
    private final CallSequence calls;
    private final JournalWriter writer;
    private final JournalReader reader;
    private final PackedHead head = new PackedHead();
    private final EventRecord event = new EventRecord();
    private long position;
    private boolean loaded;

    /** The end of the reminders that {@link #peek} has passed over. They are no part of the history, so they leave the position alone. */
    private long remindersEnd;

    EventLog(RankLog log, CallSequence calls) {
        this.log = log;
        this.calls = calls;
        this.writer = log.writer(Journal.EVENTS);
        this.reader = log.reader(Journal.EVENTS);
    }

    /** Whether the log holds an event that this process has not taken yet. */
    boolean isAhead() {
        return peek() != null || unread() < writer.end();
    }

    /** The next event that an earlier process left, valid until the one after it is asked for. */
    public @Nullable EventRecord peek() {
        while (!loaded && unread() < writer.end() && reader.seek(unread())) {
            loaded = !event.decode(reader.head()).reminder;
            remindersEnd = loaded ? remindersEnd : reader.next();
        }
        return loaded ? event : null;
    }

    /** Moves past the event that {@link #peek} returned. Its body can still be read. */
    void take() {
        loaded = false;
        position = reader.next();
        publishSynchronousMatch();
    }

    long bodyLength() {
        return reader.bodyLength();
    }

    void readBody(Region into) {
        reader.readBody(into);
    }

    void logMatch(Operation receive, Header message) {
        clear();
        event.match = true;
        event.wildcard = receive.peer() == Pml.ANY_SOURCE;
        event.synchronous = message.synchronous;
        event.receive = receive.number();
        append(message.peer, message.number, NO_BODY);
    }

    /**
     * Names the synchronous ones among these messages, which a checkpoint is about to count as consumed. Their senders would
     * otherwise take that for a match. The events stay until a later save has named them again.
     */
    void logSkips(List<Header> unmatched) {
        List<Header> named =
                unmatched.stream().filter(message -> message.synchronous).toList();
        for (Header message : named) {
            clear();
            event.reminder = true;
            event.synchronous = true;
            describe(message.peer, message.number);
            writer.append(event.encode(head), NO_BODY);
            position = writer.end();
            log.copies().onOutcome();
        }
        if (!named.isEmpty()) {
            log.copies().stabilize();
            named.forEach(message -> log.ledger().raise(Ledger.Count.SYNCHRONOUS_MATCHES, message.peer, position));
        }
    }

    void logOutcome(int peerOrIndex, long number, Region body) {
        clear();
        append(peerOrIndex, number, body);
    }

    /** Logs that another strand makes the current call than made the one before. */
    public void logTurn(long strand, boolean suspends, boolean resumes) {
        clear();
        event.turn = true;
        event.suspends = suspends;
        event.resumes = resumes;
        append(0, strand, NO_BODY);
    }

    long position() {
        return position;
    }

    void jumpTo(long position) {
        this.position = position;
        remindersEnd = 0;
        loaded = false;
    }

    /** Trims up to {@code to}, or to the first match that its sender may still have to look up. */
    void trim(long start, long to) {
        long kept = Math.max(start, writer.gapEnd());
        for (; kept < to && reader.seek(kept); kept = reader.next()) {
            if (event.decode(reader.head()).synchronous
                    && event.match
                    && event.number >= log.ledger().get(Ledger.Count.RELEASED, event.peerOrIndex)) {
                break;
            }
        }
        writer.trim(start, kept);
    }

    private long unread() {
        return Math.max(position, remindersEnd);
    }

    private void clear() {
        event.match = false;
        event.wildcard = false;
        event.synchronous = false;
        event.reminder = false;
        event.turn = false;
        event.suspends = false;
        event.resumes = false;
        event.receive = 0;
    }

    private void append(int peerOrIndex, long number, Region body) {
        if (log.isStopped()) {
            return;
        }
        describe(peerOrIndex, number);
        try {
            long logged = writer.append(event.encode(head), body);
            position = writer.end();
            if (body.length() == 0) {
                log.copies().onChoice(head, logged);
            } else {
                log.copies().onOutcome();
            }
            if (event.synchronous) {
                log.copies().stabilize();
            }
            publishSynchronousMatch();
        } catch (DiskFullException e) {
            log.stop(e);
        }
    }

    private void describe(int peerOrIndex, long number) {
        event.position = calls.position();
        event.digest = calls.digest();
        if (event.call != calls.call()) {
            event.call = calls.call();
        }
        event.peerOrIndex = peerOrIndex;
        event.number = number;
    }

    private void publishSynchronousMatch() {
        if (event.synchronous) {
            log.ledger().raise(Ledger.Count.SYNCHRONOUS_MATCHES, event.peerOrIndex, position);
        }
    }
}
