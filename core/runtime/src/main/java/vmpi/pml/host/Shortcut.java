package vmpi.pml.host;

import org.jspecify.annotations.Nullable;
import vmpi.btl.Lane;
import vmpi.jit.DontInline;
import vmpi.memory.Region;
import vmpi.pml.Envelope;
import vmpi.pml.Header;
import vmpi.pml.HostObserver;
import vmpi.pml.Idler;
import vmpi.pml.Pml;

/**
 * The usual blocking receive: nothing else is under way, and the next fragment from its source is its message. That is
 * taken straight from the {@link Lane}, with no request and no queue. In any other case, and after a short wait, this
 * declines and has changed nothing. Other peers' messages stay in their transports meanwhile, and need not be kept.
 *
 * <p>A stream of receives goes the same way. Each takes its message as it starts, if that has come, and otherwise is posted and
 * gets it straight from the lane later.
 */
final class Shortcut {
    /** One wildcard receive in this many takes the slow path, which also looks at the peers that have no lane. */
    private static final int WILDCARD_TURNS = 32;

    private final Peers peers;
    private final Contexts contexts;
    private final Requests requests;
    private final Incoming incoming;
    private final Outgoing outgoing;
    private final Idler idler;

    /** What the observer is shown. */
    private final Request receive = new Request();

    private final Header message = new Header();
    private HostObserver observer = HostObserver.NONE;
    private int wildcards;
    private int turn;

    Shortcut(Peers peers, Contexts contexts, Requests requests, Incoming incoming, Outgoing outgoing, Idler idler) {
        this.peers = peers;
        this.contexts = contexts;
        this.requests = requests;
        this.incoming = incoming;
        this.outgoing = outgoing;
        this.idler = idler;
        receive.kind = Request.Kind.RECEIVE;
    }

    void observe(HostObserver observer) {
        this.observer = observer;
    }

    /** Returns whether it has received the message. */
    @DontInline
    boolean receive(Region into, int source, int tag, long context, Envelope outcome) {
        if (!requests.isQuiet()
                || !outgoing.isDone()
                || incoming.isHeld()
                || contexts.of(context).unexpected.find(source, tag) != null) {
            return false;
        }
        Peer peer = source == Pml.ANY_SOURCE ? awaitAny() : await(peers.get(source));
        return peer != null && takeNext(peer, into, source, tag, context, outcome);
    }

    /** As {@link #receive}, but it does not wait, and lets earlier receives take their messages first. */
    @DontInline
    boolean receiveIfThere(Region into, int source, int tag, long context, Envelope outcome) {
        if (source == Pml.ANY_SOURCE || incoming.isHeld()) {
            return false;
        }
        Peer peer = peers.get(source);
        Contexts.Queues queues = contexts.of(context);
        while (peer.flowing && peer.lane.hasNext()) {
            if (queues.posted.isEmpty()) {
                return queues.unexpected.find(source, tag) == null
                        && takeNext(peer, into, source, tag, context, outcome);
            } else if (!completeOldest(peer, queues)) {
                break;
            }
        }
        return false;
    }

    /** Gives the next message from a peer to the oldest posted receive, if that is what it matches. Returns whether it has. */
    @DontInline
    boolean completePosted(int source, long context) {
        if (source == Pml.ANY_SOURCE || incoming.isHeld() || !outgoing.isDone()) {
            return false;
        }
        Peer peer = peers.get(source);
        return peer.flowing && peer.lane.hasNext() && completeOldest(peer, contexts.of(context));
    }

    private boolean completeOldest(Peer peer, Contexts.Queues queues) {
        Request oldest = queues.posted.oldestInOrder();
        if (oldest == null
                || oldest.peer() != peer.id
                || !isNext(peer, oldest.data, oldest.asked.tag, queues.context)
                || (observer != HostObserver.NONE && !show(peer, oldest))) {
            return false;
        }
        queues.posted.removeOldest();
        take(peer, oldest.data, oldest.envelope);
        requests.complete(oldest);
        contexts.dropIfSpent(queues);
        return true;
    }

    private boolean takeNext(Peer peer, Region into, int source, int tag, long context, Envelope outcome) {
        if (!isNext(peer, into, tag, context)
                || (observer != HostObserver.NONE && !showMatch(peer, source, tag, context))) {
            return false;
        }
        incoming.countReceive();
        take(peer, into, outcome);
        return true;
    }

    /** Whether the fragment that has arrived is a whole message for this receive, and the next of its channel. */
    private static boolean isNext(Peer peer, Region into, int tag, long context) {
        Lane lane = peer.lane;
        long first = lane.word(0);
        return Wire.isPlainEager(first)
                && (tag == Wire.tag(first) || tag == Pml.ANY_TAG)
                && lane.word(Wire.CONTEXT) == context
                && lane.word(Wire.NUMBER) == peer.arrived
                && lane.word(Wire.AMOUNT) <= into.length();
    }

    private void take(Peer peer, Region into, Envelope outcome) {
        Lane lane = peer.lane;
        long length = lane.word(Wire.AMOUNT);
        outcome.set(peer.id, Wire.tag(lane.word(0)), length, peer.arrived);
        peer.lastLocator = Wire.locator(lane.word(0), lane.word(Wire.LOCATOR));
        lane.take(into);
        incoming.countArrival(peer, length);
    }

    private @Nullable Peer await(Peer source) {
        Lane lane = source.lane;
        for (int round = 0; source.flowing && lane.isOpen(); round++) {
            if (lane.hasNext()) {
                return source;
            }
            if (!idler.linger(round)) {
                break;
            }
        }
        return null;
    }

    /** Peers take turns, so that a busy one starves no other. */
    private @Nullable Peer awaitAny() {
        Peer[] near = peers.withLanes();
        if (near.length == 0 || ++wildcards % WILDCARD_TURNS == 0) {
            return null;
        }
        int round = 0;
        do {
            for (int left = near.length; left > 0; left--) {
                turn = turn + 1 < near.length ? turn + 1 : 0;
                if (near[turn].flowing && near[turn].lane.hasNext()) {
                    return near[turn];
                }
            }
        } while (idler.linger(round++));
        return null;
    }

    /** Returns false if the observer keeps a wildcard from matching this peer, or refuses the message. */
    private boolean showMatch(Peer peer, int source, int tag, long context) {
        receive.asked.peer = source;
        receive.asked.tag = tag;
        receive.asked.context = context;
        receive.asked.number = incoming.receives();
        return (source != Pml.ANY_SOURCE || observer.onWildcard(receive) == Pml.ANY_SOURCE) && show(peer, receive);
    }

    private boolean show(Peer peer, Request matching) {
        if (!observer.onArrival(Wire.decode(peer.id, peer.lane, message))) {
            return false;
        }
        observer.onMatch(matching, message);
        return true;
    }
}
