package vmpi.pml.host;

import java.util.ArrayList;
import java.util.List;
import vmpi.btl.Fragment;
import vmpi.btl.FragmentPool;
import vmpi.jit.DontInline;
import vmpi.memory.Region;
import vmpi.pml.Header;
import vmpi.pml.HostObserver;

/**
 * The sending side. A message within the eager limit and the credit goes at once, in as many fragments as it takes. Any
 * other is offered, and streamed in pieces once the receiver has matched it and grants it.
 */
final class Outgoing {
    private final Requests requests;
    private final FragmentPool pool;
    private final FlowControl flow;
    private final int eagerLimit;
    private final int maxSendSize;
    private final Fragment fragment;
    private final Region packed = new Region();
    private byte[] packedBytes = {};

    /** The peers with a backlog or a stream. */
    private final List<Peer> busy = new ArrayList<>();

    private HostObserver observer = HostObserver.NONE;

    Outgoing(Requests requests, FragmentPool pool, FlowControl flow) {
        this.requests = requests;
        this.pool = pool;
        this.flow = flow;
        this.eagerLimit = pool.sizes().eagerLimit();
        this.maxSendSize = pool.sizes().maxSendSize();
        this.fragment = pool.user();
    }

    void observe(HostObserver observer) {
        this.observer = observer;
    }

    /** Whether this message would have to wait only because the credit is spent. */
    boolean lacksCredit(Peer peer, Region data) {
        return peer.creditBytes < FlowControl.cost(data.length()) && !isLong(data);
    }

    /** Whether it is over the eager limit, which is about the program's own bytes. */
    boolean isLong(Region data) {
        return data.length() - data.overheadBytes() > eagerLimit;
    }

    /** Numbers a message and puts it on its way. Returns false if it needs an answer: see {@link #awaitAnswer}. */
    boolean send(Peer peer, Header header, Region view) {
        Region data = view.isContiguous() ? view : packIfReadTwice(view);
        if (!numberAndShow(peer, header, data)) {
            return !header.synchronous;
        }
        if (isLong(data) || peer.creditBytes < FlowControl.cost(header.length)) {
            offer(peer, header);
            return false;
        }
        return sendEagerly(peer, header, data);
    }

    /** As {@link #send} for a short standard message, but it goes whether or not there is credit. */
    void sendBeyondCredit(Peer peer, Header header, Region data) {
        if (numberAndShow(peer, header, data)) {
            sendEagerly(peer, header, data);
        }
    }

    /** An observer reads an eager message, and then the transport does. Picking its items once is cheaper. */
    @DontInline
    private Region packIfReadTwice(Region data) {
        if (observer == HostObserver.NONE || isLong(data)) {
            return data;
        }
        if (packedBytes.length < data.length()) {
            packedBytes = new byte[(int) data.length()];
        }
        data.copyTo(0, packed.wrapBuffer(packedBytes), 0, data.length());
        return packed.narrow(0, data.length()).describedAs(data);
    }

    /** Numbers a message and shows it to the observer. Returns whether that wants it sent. */
    private boolean numberAndShow(Peer peer, Header header, Region data) {
        header.number = peer.sent++;
        header.contentCode = data.contentCode();
        return observer.onSend(header, data);
    }

    private boolean sendEagerly(Peer peer, Header header, Region data) {
        if (peer.busy || header.length > maxSendSize || !Wire.sendEager(peer.lane, header, data)) {
            return sendWithoutLane(peer, header, data);
        }
        peer.creditBytes -= FlowControl.cost(header.length);
        return !header.synchronous;
    }

    void sendRider(Peer peer, long key, Region bytes, int from, int to) {
        int pieceBytes = peer.btl.pieceBytes(maxSendSize);
        for (int offset = from; offset < to; offset += pieceBytes) {
            fragment.pointInto(bytes, offset, Math.min(pieceBytes, to - offset)).expectNext();
            transmit(peer, Wire.control(fragment, Wire.RIDER, key, offset));
        }
    }

    void awaitAnswer(Peer peer, Request send) {
        peer.unanswered.put(send.number(), send);
    }

    @DontInline
    void control(Peer peer, int type, long number, long amount) {
        transmit(peer, Wire.control(fragment.pointAtNothing(), type, number, amount));
    }

    /** Returns false if there is no room for it now. It must not be kept, since this rank may end without another poll. */
    boolean sayTaken(Peer peer, long number) {
        return peer.btl.send(peer.id, Wire.control(fragment.pointAtNothing(), Wire.TAKEN, number, 0));
    }

    void onGrant(Peer peer, long number, long wanted) {
        Request send = peer.unanswered.remove(number);
        if (send == null && number < peer.foundElsewhere) {
            // An answer from a dead process, whose replacement has read the message from the log and has not been
            // announced yet.
            return;
        }
        if (send == null) {
            throw new IllegalStateException(
                    "rank " + peer.id + " granted message " + number + ", which is not on offer");
        }
        peer.heard = true;
        send.ungranted = false;
        send.wanted = wanted;
        send.moved = 0;
        peer.streaming.add(send);
        markBusy(peer);
    }

    void onTaken(Peer peer, long number) {
        Request send = peer.unanswered.get(number);
        if (send != null) {
            peer.heard = true;
            send.ungranted = false;
            onAcknowledge(peer, number);
        }
    }

    void onAcknowledge(Peer peer, long number) {
        Request send = peer.unanswered.remove(number);
        if (send != null && !send.withdrawing) {
            requests.complete(send);
        }
    }

    void onCredit(Peer peer, long bytes) {
        peer.heard = true;
        peer.creditBytes += bytes;
    }

    boolean onFoundElsewhere(Peer peer, long number) {
        if (number <= peer.foundElsewhere) {
            return false;
        }
        for (long found = peer.foundElsewhere; found < number && !peer.unanswered.isEmpty(); found++) {
            Request send = peer.unanswered.get(found);
            if (send != null && !send.asked.synchronous) {
                onAcknowledge(peer, found);
            }
        }
        peer.foundElsewhere = number;
        return true;
    }

    /** Whether a message that the peer needs has yet to leave. */
    boolean owesMessages(Peer peer) {
        return peer.backlog.stream().anyMatch(kept -> Wire.isMessage(kept) && Wire.number(kept) >= peer.foundElsewhere);
    }

    /** Whether the peer has been given all messages and answers, and has answered all offers. */
    boolean isSettled(Peer peer) {
        return peer.unanswered.isEmpty()
                && peer.streaming.isEmpty()
                && !owesMessages(peer)
                && peer.backlog.stream()
                        .allMatch(kept -> Wire.isMessage(kept)
                                || Wire.type(kept) == Wire.CREDIT
                                || Wire.type(kept) == Wire.RIDER);
    }

    /** Whether there is nothing to {@link #flush}. */
    boolean isDone() {
        return busy.isEmpty();
    }

    /** Sends what the transports have room for, and returns how many fragments that was. */
    @DontInline
    int flush() {
        int fragments = 0;
        for (int i = busy.size() - 1; i >= 0; i--) {
            Peer peer = busy.get(i);
            fragments += flushBacklog(peer) + stream(peer);

            if (peer.backlog.isEmpty() && peer.streaming.isEmpty()) {
                peer.busy = false;
                busy.remove(i);
            }
        }
        return fragments;
    }

    /** The peer is a new process. Only synchronous sends that it has not matched still wait. */
    void reset(Peer peer) {
        peer.creditBytes = flow.initialBytes();
        peer.heard = false;
        peer.foundElsewhere = peer.sent;
        peer.backlog.clear();
        peer.streaming.forEach(requests::complete);
        peer.streaming.clear();
        for (Request send : List.copyOf(peer.unanswered.values())) {
            if (!send.asked.synchronous) {
                onAcknowledge(peer, send.number());
            }
        }
    }

    private void offer(Peer peer, Header header) {
        transmit(peer, Wire.message(fragment.pointAtNothing(), Wire.OFFER, header));
    }

    /** A synchronous message that takes several fragments is offered, since its sender waits for the match anyway. */
    @DontInline
    private boolean sendWithoutLane(Peer peer, Header header, Region data) {
        int pieceBytes = peer.btl.pieceBytes(maxSendSize);
        if (header.length <= pieceBytes) {
            transmit(peer, Wire.message(fragment.pointAt(data), Wire.EAGER, header));
        } else if (header.synchronous) {
            offer(peer, header);
            return false;
        } else {
            transmit(peer, Wire.message(fragment.pointAtNothing(), Wire.ANNOUNCE, header));
            for (long position = 0; position < header.length; position += pieceBytes) {
                fragment.pointInto(data, position, (int) Math.min(pieceBytes, header.length - position));
                transmit(peer, Wire.control(fragment, Wire.PIECE, header.number, position));
            }
        }
        peer.creditBytes -= FlowControl.cost(header.length);
        return !header.synchronous;
    }

    @DontInline
    private void transmit(Peer peer, Fragment outgoing) {
        if (!peer.backlog.isEmpty() || !peer.btl.send(peer.id, outgoing)) {
            peer.backlog.add(pool.copyOf(outgoing));
            markBusy(peer);
        }
    }

    private int flushBacklog(Peer peer) {
        int fragments = 0;
        for (Fragment first; (first = peer.backlog.peek()) != null && peer.btl.send(peer.id, first); fragments++) {
            pool.release(peer.backlog.remove());
        }
        return fragments;
    }

    private int stream(Peer peer) {
        int fragments = 0;
        for (Request send; (send = peer.streaming.peek()) != null; fragments++) {
            int pieceBytes = peer.btl.streamedPieceBytes(maxSendSize, send.wanted * peer.streaming.size());
            int length = (int) Math.min(pieceBytes, send.wanted - send.moved);
            fragment.pointAtPiece(send.data, send.moved, length);
            if (!peer.btl.send(peer.id, Wire.control(fragment, Wire.DATA, send.number(), send.moved))) {
                break;
            }
            send.moved += length;
            if (send.moved == send.wanted) {
                requests.complete(peer.streaming.remove());
            }
        }
        return fragments;
    }

    private void markBusy(Peer peer) {
        if (!peer.busy) {
            peer.busy = true;
            busy.add(peer);
        }
    }
}
