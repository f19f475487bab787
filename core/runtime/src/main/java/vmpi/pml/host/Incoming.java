package vmpi.pml.host;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import vmpi.btl.Btl;
import vmpi.btl.Fragment;
import vmpi.btl.FragmentPool;
import vmpi.jit.DontInline;
import vmpi.memory.Region;
import vmpi.memory.Spares;
import vmpi.pml.Header;
import vmpi.pml.HostObserver;
import vmpi.pml.Pml;
import vmpi.pml.Withdrawal;

/** The receiving side: it lets each channel's messages into matching once and in order, and completes receives. */
final class Incoming implements Btl.Receiver {
    private final Peers peers;
    private final Contexts contexts;
    private final Requests requests;
    private final Outgoing outgoing;
    private final FragmentPool pool;
    private final FlowControl flow;
    private final EagerPieces pieces;
    private final Spares<Message> spare = new Spares<>(1 << 16);
    private final Message arriving = new Message();
    private final Message delivered = new Message();

    /** What the observer is shown as the receive of a {@link Withdrawal}. Its number is that of no real one. */
    private final Request standIn = new Request();

    private HostObserver observer = HostObserver.NONE;
    private boolean held;
    private long receives;
    private byte[] rider = {};
    private Region riderRegion = new Region();

    Incoming(
            Peers peers, Contexts contexts, Requests requests, Outgoing outgoing, FragmentPool pool, FlowControl flow) {
        this.peers = peers;
        this.contexts = contexts;
        this.requests = requests;
        this.outgoing = outgoing;
        this.pool = pool;
        this.flow = flow;
        this.pieces = new EagerPieces(requests, pool);
        standIn.kind = Request.Kind.RECEIVE;
        standIn.asked.number = -1;
    }

    void observe(HostObserver observer) {
        this.observer = observer;
    }

    void hold(boolean hold) {
        held = hold;
    }

    boolean isHeld() {
        return held;
    }

    long receives() {
        return receives;
    }

    @Override
    @DontInline
    public void onFragment(int source, Fragment fragment) {
        Peer peer = peers.get(source);
        switch (Wire.type(fragment)) {
            case Wire.EAGER -> onMessage(peer, fragment, fragment);
            case Wire.OFFER, Wire.ANNOUNCE -> onMessage(peer, fragment, null);
            case Wire.PIECE -> pieces.onPiece(peer, fragment);
            case Wire.DATA -> onData(peer, fragment);
            case Wire.GRANT -> outgoing.onGrant(peer, Wire.number(fragment), Wire.amount(fragment));
            case Wire.ACKNOWLEDGE -> outgoing.onAcknowledge(peer, Wire.number(fragment));
            case Wire.TAKEN -> outgoing.onTaken(peer, Wire.number(fragment));
            case Wire.VERDICT -> Withdrawals.onVerdict(peer, Wire.number(fragment), Wire.amount(fragment) != 0);
            case Wire.CREDIT -> outgoing.onCredit(peer, Wire.amount(fragment));
            case Wire.RIDER -> onRider(peer, fragment);
            default -> throw new IllegalStateException("a fragment of type " + Wire.type(fragment) + " from " + source);
        }
    }

    @Override
    public long landing(int source, Fragment header) {
        Request receive =
                Wire.type(header) == Wire.DATA ? peers.get(source).granted.get(Wire.number(header)) : null;
        return receive == null ? 0 : receive.data.address(Wire.amount(header), header.length());
    }

    /** A receive with no request has taken a message by the {@link Shortcut}. */
    void countReceive() {
        receives++;
    }

    /** The peer's next message has been taken in that way, by any receive. */
    void countArrival(Peer peer, long payloadBytes) {
        peer.arrived++;
        returnCredit(peer, payloadBytes);
    }

    void deliver(Header header) {
        Peer peer = peers.get(header.peer);
        if (header.number != peer.arrived) {
            throw new IllegalArgumentException("message " + header.number + " delivered in place of " + peer.arrived);
        }
        admit(peer, fromElsewhere(header), null);
    }

    void post(Request receive) {
        begin(receive);
        receive.postedSource = receive.peer() == Pml.ANY_SOURCE ? observer.onWildcard(receive) : receive.peer();
        Contexts.Queues queues = contexts.of(receive.asked.context);
        Message message = queues.unexpected.find(receive.postedSource, receive.asked.tag);
        if (message == null) {
            queues.posted.add(receive);
        } else {
            queues.unexpected.remove(message);
            matchWaiting(receive, message);
        }
    }

    /** Starts the receive of a message that a matched probe took. */
    void post(Request receive, Message message) {
        begin(receive);
        matchWaiting(receive, message);
    }

    void cancel(Request receive) {
        if (receive.posted) {
            Contexts.Queues queues = contexts.of(receive.asked.context);
            queues.posted.remove(receive);
            contexts.dropIfSpent(queues);
            receive.envelope.setCancelled();
            requests.complete(receive);
        }
    }

    /** The peer is a new process, which knows nothing of the old one's offers. */
    void reset(Peer peer) {
        peer.connection++;
        peer.flowing = false;
        peer.gathering = null;
        peer.owedBytes = 0;
        List<Request> stranded = List.copyOf(peer.granted.values());
        peer.granted.clear();
        for (Request receive : stranded) {
            observer.fetch(receive.offer, receive.data);
            requests.complete(receive);
        }
    }

    /** A receive that was taking in a payload fetches it instead. Its message is among the {@code unmatched}. */
    void restore(long receivesStarted, List<Header> unmatched, List<Request> underWay) {
        receives = receivesStarted;
        contexts.clear();
        requests.dropReceives();
        List<Header> waiting = new ArrayList<>(unmatched);
        for (Request receive : underWay) {
            requests.adopt(receive);
            if (receive.posted) {
                contexts.of(receive.asked.context).posted.add(receive);
            } else {
                waiting.removeIf(header -> header.peer == receive.offer.peer && header.number == receive.offer.number);
                observer.fetch(receive.offer, receive.data);
                requests.complete(receive);
            }
        }
        for (Header header : waiting) {
            keep(peers.get(header.peer), fromElsewhere(header), null);
        }
    }

    private void onMessage(Peer peer, Fragment fragment, @Nullable Fragment payload) {
        Wire.decode(peer.id, fragment, arriving);
        arriving.connection = peer.connection;
        arriving.announced = Wire.type(fragment) == Wire.ANNOUNCE;
        if (!observer.onArrival(arriving)) {
            return;
        }
        peer.flowing = true;
        if (arriving.number > peer.arrived) {
            observer.onGap(peer.id, arriving.number);
        }
        if (arriving.number == peer.arrived) {
            admit(peer, arriving, payload);
        } else if (arriving.number < peer.arrived) {
            dropCopy(peer, arriving, payload != null || arriving.announced);
        } else {
            throw new IllegalStateException(
                    "the gap before message " + arriving.number + " from " + peer.id + " is open");
        }
    }

    private void onRider(Peer peer, Fragment piece) {
        if (rider.length < piece.length()) {
            rider = new byte[2 * piece.length()];
            riderRegion = Region.of(rider);
        }
        piece.copyTo(riderRegion, 0, piece.length());
        observer.onRider(peer.id, Wire.number(piece), (int) Wire.amount(piece), rider, piece.length());
    }

    /** Drops a message that has already been delivered from the log. Its sender may still be waiting for an answer. */
    private void dropCopy(Peer peer, Header copy, boolean eager) {
        if (eager) {
            returnCredit(peer, copy.length);
        }
        if (copy.synchronous ? !peer.unmatchedSynchronous.contains(copy.number) : !eager) {
            outgoing.control(peer, Wire.ACKNOWLEDGE, copy.number, 0);
        }
    }

    private void admit(Peer peer, Message message, @Nullable Fragment payload) {
        peer.arrived++;
        peer.lastLocator = message.locator;
        if (Withdrawal.is(message)) {
            onWithdrawal(peer, message, payload != null);
            return;
        }
        Contexts.Queues queues = contexts.of(message.context);
        Request receive = queues.posted.take(peer.id, message.tag);
        if (receive == null) {
            keep(peer, message, payload);
        } else {
            match(peer, receive, message, payload);
            contexts.dropIfSpent(queues);
        }
    }

    @DontInline
    private void onWithdrawal(Peer peer, Message withdrawal, boolean eager) {
        long number = Withdrawal.target(withdrawal);
        boolean withdrawn = forget(peer, number);
        observer.onWithdrawal(peer.id, number, withdrawn);
        standIn.asked.peer = peer.id;
        observer.onMatch(standIn, withdrawal);
        if (eager) {
            returnCredit(peer, 0);
        }
        if (!held) {
            outgoing.control(peer, Wire.VERDICT, number, withdrawn ? 1 : 0);
            outgoing.control(peer, Wire.ACKNOWLEDGE, withdrawal.number, 0);
        }
    }

    /** Drops a message that waits for a receive. Returns false if it has matched. */
    private boolean forget(Peer peer, long number) {
        for (Contexts.Queues queues : contexts.all()) {
            Message message = queues.unexpected.withNumber(peer.id, number);
            if (message != null) {
                queues.unexpected.remove(message);
                contexts.dropIfSpent(queues);
                if ((message.payload != null || message.announced) && message.connection == peer.connection) {
                    returnCredit(peer, message.length);
                }
                pieces.discard(peer, message);
                peer.unmatchedSynchronous.remove(number);
                recycle(message);
                return true;
            }
        }
        return false;
    }

    private void recycle(Message message) {
        if (message.payload != null) {
            pool.release(message.payload);
            message.payload = null;
        }
        spare.giveBack(message);
    }

    @DontInline
    private void keep(Peer peer, Message message, @Nullable Fragment payload) {
        Message kept = spare.take();
        if (kept == null) {
            kept = new Message();
        }
        kept.set(message);
        kept.connection = message.connection;
        kept.payload = payload == null ? null : pool.copyOf(payload);
        kept.announced = message.announced;
        if (message.announced) {
            peer.gathering = kept;
        }
        contexts.of(message.context).unexpected.add(kept);
        if (message.synchronous) {
            peer.unmatchedSynchronous.add(message.number);
        }
    }

    @DontInline
    private void matchWaiting(Request receive, Message message) {
        Peer peer = peers.get(message.peer);
        if (message.synchronous) {
            peer.unmatchedSynchronous.remove(message.number);
        }
        match(peer, receive, message, message.payload);
        recycle(message);
    }

    private void match(Peer peer, Request receive, Message message, @Nullable Fragment payload) {
        observer.onMatch(receive, message);
        receive.envelope.set(message);
        long wanted = Math.min(message.length, receive.data.length());
        boolean connected = message.connection == peer.connection;
        if (payload != null) {
            payload.copyTo(receive.data, 0, wanted);
            if (connected) {
                returnCredit(peer, message.length);
            }
        } else if (message.announced) {
            matchAnnounced(peer, receive, message, wanted);
            return;
        } else if (!connected) {
            observer.fetch(message, receive.data);
        } else {
            answerOffer(peer, receive, message, wanted);
            return;
        }
        if (message.synchronous && !held) {
            outgoing.control(peer, Wire.ACKNOWLEDGE, message.number, 0);
        }
        requests.complete(receive);
    }

    @DontInline
    private void matchAnnounced(Peer peer, Request receive, Message message, long wanted) {
        boolean connected = message.connection == peer.connection;
        if (connected) {
            returnCredit(peer, message.length);
        }
        if (pieces.handOver(peer, message, receive, wanted)) {
            requests.complete(receive);
        } else if (connected) {
            peer.granted.put(message.number, receive);
        } else {
            observer.fetch(message, receive.data);
            requests.complete(receive);
        }
    }

    /** The sender need not wait while its message is copied from its log. */
    @DontInline
    private void answerOffer(Peer peer, Request receive, Header offer, long wanted) {
        if (peer.backlog.isEmpty() && observer.isAtHand(offer) && outgoing.sayTaken(peer, offer.number)) {
            observer.fetch(offer, receive.data);
            requests.complete(receive);
            return;
        }
        receive.offer.set(offer);
        receive.wanted = wanted;
        peer.granted.put(offer.number, receive);
        outgoing.control(peer, Wire.GRANT, offer.number, wanted);
    }

    @DontInline
    private void onData(Peer peer, Fragment piece) {
        Request receive = peer.granted.get(Wire.number(piece));
        if (receive == null) {
            throw new IllegalStateException("data of message " + Wire.number(piece) + " from " + peer.id + " unasked");
        }
        piece.copyTo(receive.data, Wire.amount(piece), piece.length());
        if (Wire.amount(piece) + piece.length() == receive.wanted) {
            peer.granted.remove(Wire.number(piece));
            requests.complete(receive);
        }
    }

    private void returnCredit(Peer peer, long payloadBytes) {
        peer.owedBytes += FlowControl.cost(payloadBytes);
        if (peer.owedBytes >= flow.batchBytes()) {
            outgoing.control(peer, Wire.CREDIT, 0, peer.owedBytes);
            peer.owedBytes = 0;
        }
    }

    private void begin(Request receive) {
        receive.asked.number = receives++;
        requests.begin(receive);
    }

    private Message fromElsewhere(Header header) {
        delivered.set(header);
        delivered.connection = Message.ELSEWHERE;
        return delivered;
    }
}
