package vmpi.vprotocol.replay;

import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;
import vmpi.pml.Envelope;
import vmpi.pml.Header;
import vmpi.pml.Host;
import vmpi.pml.Operation;
import vmpi.pml.Pml;
import vmpi.pml.PmlRequest;
import vmpi.vprotocol.log.EventRecord;

/**
 * Gives a call the outcome that it had before, using only the logs and never waiting. Arrivals are held meanwhile,
 * and a message enters matching only when a logged match names it or a later one on its channel, or when a call that
 * completed needs it. So no message enters earlier than it first did, and matching takes the same course.
 */
public final class EventReplay {
    private final Host host;
    private final CallSequence calls;
    private final EventLog events;
    private final ReceivedMessages received;
    private final Divergence divergence;

    EventReplay(EngineParts parts) {
        this.host = parts.below().host();
        this.calls = parts.calls();
        this.events = parts.events();
        this.received = parts.received();
        this.divergence = parts.divergence();
    }

    /** Takes the logged outcome of the current call; null if the call found nothing. */
    public @Nullable EventRecord outcome() {
        EventRecord event = due();
        if (event != null) {
            events.take();
        }
        return event;
    }

    /** Takes the logged outcome of a call that always has one. */
    public EventRecord requiredOutcome() {
        EventRecord event = outcome();
        if (event == null) {
            throw diverged("it calls " + calls.call() + ", where it had made another call");
        }
        return event;
    }

    /** The length of the body of the outcome just taken. */
    public long bodyLength() {
        return events.bodyLength();
    }

    public void readBody(Region into) {
        events.readBody(into);
    }

    /** Completes a request that the current call is known to have found complete. */
    public void complete(PmlRequest request) {
        Operation operation = (Operation) request;
        if (operation.isSend()) {
            if (!operation.isComplete()) {
                host.acknowledge(operation.peer(), operation.number());
            }
            return;
        }
        while (!operation.isComplete()) {
            feed(operation.peer(), operation);
        }
    }

    public void completeAll(@Nullable PmlRequest[] requests, int count) {
        for (int i = 0; i < count; i++) {
            PmlRequest request = requests[i];
            if (request != null) {
                complete(request);
            }
        }
    }

    /** Finds the message that a probe of one peer is known to have found. */
    public void probe(int peer, int tag, long context, Envelope outcome) {
        while (!host.peek(peer, tag, context, outcome)) {
            feed(peer, "probe");
        }
    }

    /** Never returns; write {@code throw} before it. */
    public Error diverged(String difference) {
        return divergence.found(difference);
    }

    /** Applies the matches that happened inside the current call. */
    void applyMatches() {
        for (EventRecord event = due(); event != null && event.match; event = due()) {
            long unapplied = events.position();
            int source = event.peerOrIndex;
            long number = event.number;
            while (host.arrived(source) <= number) {
                feed(source, "match");
            }
            if (events.position() == unapplied) {
                throw diverged("no receive matches where " + event);
            }
        }
    }

    /** Messages from different peers may wait in another order than they first did, so a wildcard is told its source. */
    int sourceFor(Operation wildcard) {
        EventRecord event = due();
        return event != null && event.match && event.receive == wildcard.number() ? event.peerOrIndex : Pml.ANY_SOURCE;
    }

    /** A match of a kind that is logged has happened, and must be the next in the log. */
    void checkMatch(Operation receive, Header message) {
        EventRecord event = due();
        if (event == null
                || !event.match
                || event.receive != receive.number()
                || event.peerOrIndex != message.peer
                || event.number != message.number) {
            throw diverged("a " + receive + " matches message " + message.number + " from rank " + message.peer
                    + ", which it had not");
        }
        events.take();
    }

    /** If the current call began with a change of thread, moves past the event that says so. */
    void skipTurn() {
        EventRecord event = due();
        if (event != null && event.turn) {
            events.take();
        }
    }

    /** The next event, if it belongs to the current call. */
    @Nullable
    EventRecord due() {
        EventRecord event = events.peek();
        if (event == null || event.position > calls.position()) {
            return null;
        }
        if (event.call != calls.call()) {
            throw diverged("it calls " + calls.call() + ", where it had called " + event.call);
        }
        if (event.digest != calls.digest()) {
            throw diverged("this " + event.call + ", or a call before it, has another peer, tag or communicator");
        }
        return event;
    }

    /** Enters the next message from {@code peer} into matching, for the receive, probe or match that is waiting. */
    private void feed(int peer, Object waiting) {
        if (peer == Pml.ANY_SOURCE || !received.canReplayNext(peer)) {
            throw diverged("a " + waiting + " asks for a message that it had not been given");
        }
        received.deliverNext(peer);
    }
}
