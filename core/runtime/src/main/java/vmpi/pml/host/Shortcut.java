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
        if (peer == null) {
            return false;
        }
        Lane lane = peer.lane;
        long first = lane.word(0);
        long length = lane.word(Wire.AMOUNT);
        if (!Wire.isPlainEager(first)
                || (tag != Wire.tag(first) && tag != Pml.ANY_TAG)
                || lane.word(Wire.CONTEXT) != context
                || lane.word(Wire.NUMBER) != peer.arrived
                || length > into.length()) {
            return false;
        }
        if (observer != HostObserver.NONE && !showMatch(peer, source, tag, context)) {
            return false;
        }
        outcome.set(peer.id, Wire.tag(first), length, peer.arrived);
        peer.lastLocator = Wire.locator(lane.word(Wire.LOCATOR));
        lane.take(into);
        incoming.countShortcut(peer, length);
        return true;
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
        if ((source == Pml.ANY_SOURCE && observer.onWildcard(receive) != Pml.ANY_SOURCE)
                || !observer.onArrival(Wire.decode(peer.id, peer.lane, message))) {
            return false;
        }
        observer.onMatch(receive, message);
        return true;
    }
}
