package vmpi.pml.host;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import vmpi.btl.Btl;
import vmpi.btl.FragmentPool;
import vmpi.jit.DontInline;
import vmpi.memory.Region;
import vmpi.pml.Envelope;
import vmpi.pml.Header;
import vmpi.pml.Host;
import vmpi.pml.HostObserver;
import vmpi.pml.HostState;
import vmpi.pml.Idler;
import vmpi.pml.Operation;
import vmpi.pml.PmlMessage;
import vmpi.pml.PmlRequest;
import vmpi.pml.SendMode;
import vmpi.pml.Withdrawal;

/** Maps the PML's calls onto the sending side, the receiving side and the progress loop. */
public final class HostPml implements Host {
    private static final Region NO_DATA = new Region();

    private final List<Btl> btls;
    private final Peers peers;
    private final Contexts contexts = new Contexts();
    private final Requests requests = new Requests();
    private final List<Request> probes = new ArrayList<>();
    private final Header sending = new Header();
    private final Outgoing outgoing;
    private final Incoming incoming;
    private final Withdrawals withdrawals = new Withdrawals(requests);
    private final Progress progress;
    private final Shortcut shortcut;
    private final QueueReport report;
    private final Snapshots snapshots;

    /** Takes over {@code btls}, which are in order of preference. */
    public HostPml(List<Btl> btls, FragmentPool pool, FlowControl flow, Idler idler) {
        this.btls = btls;
        this.peers = new Peers(btls, flow);
        this.outgoing = new Outgoing(requests, pool, flow);
        this.incoming = new Incoming(peers, contexts, requests, outgoing, pool, flow);
        this.shortcut = new Shortcut(peers, contexts, requests, incoming, outgoing, idler);
        this.progress = new Progress(btls, incoming, outgoing, requests, shortcut, idler);
        this.report = new QueueReport(peers, contexts, probes);
        this.snapshots = new Snapshots(peers, contexts, requests, incoming, outgoing);
    }

    /** Grows whenever a fragment has moved. */
    public long activity() {
        return progress.activity();
    }

    /** How many peers it keeps queues and counters for. */
    public int peersInUse() {
        return peers.inUse().size();
    }

    /** Describes the incomplete operations, with their peers and tags. */
    public String pending() {
        return report.pending();
    }

    @Override
    public void addProcs(int[] added) {
        for (int peer : added) {
            peers.makeRoomFor(peer);
        }
    }

    @Override
    public void delProcs(int[] removed) {
        for (Peer peer : peers.inUse()) {
            boolean leaves = Arrays.stream(removed).anyMatch(id -> id == peer.id);
            for (int idleRounds = 0; leaves && outgoing.owesMessages(peer); ) {
                idleRounds = progress.step(idleRounds);
            }
        }
    }

    @Override
    public void enable(boolean enabled) {
        if (!enabled) {
            incoming.hold(true);
            btls.forEach(Btl::close);
        }
    }

    @Override
    public void progress() {
        progress.drain();
    }

    @Override
    public void addComm(long context) {
        contexts.of(context);
    }

    @Override
    public void delComm(long context) {
        contexts.retire(context);
    }

    @Override
    @DontInline
    public void send(Region data, int peer, int tag, long context, SendMode mode) {
        Peer to = creditedPeer(peer, data);
        if (!outgoing.send(to, describe(data, peer, tag, context, mode), data)) {
            Request send = isendInit(data, peer, tag, context, mode);
            send.asked.number = sending.number;
            requests.begin(send);
            outgoing.awaitAnswer(to, send);
            waitFor(send);
            requests.free(send);
        }
    }

    @Override
    @DontInline
    public boolean sendAtOnce(Region data, int peer, int tag, long context) {
        Peer to = peers.get(peer);
        return !outgoing.isLong(data)
                && !outgoing.lacksCredit(to, data)
                && outgoing.send(to, describe(data, peer, tag, context, SendMode.STANDARD), data);
    }

    @Override
    @DontInline
    public void sendBeyondCredit(Region data, int peer, int tag, long context) {
        outgoing.sendBeyondCredit(
                creditedPeer(peer, data), describe(data, peer, tag, context, SendMode.STANDARD), data);
    }

    @Override
    @DontInline
    public PmlRequest isend(Region data, int peer, int tag, long context, SendMode mode) {
        if (mode == SendMode.STANDARD && sendAtOnce(data, peer, tag, context)) {
            return requests.takeComplete(sending);
        }
        Request send = isendInit(data, peer, tag, context, mode);
        start(send);
        return send;
    }

    @Override
    public Request isendInit(Region data, int peer, int tag, long context, SendMode mode) {
        Request send = requests.take(Request.Kind.SEND, data, peer, tag, context);
        send.asked.synchronous = mode == SendMode.SYNCHRONOUS;
        send.asked.repeated = mode == SendMode.REPEATED;
        send.envelope.set(peer, tag, data.length());
        return send;
    }

    @Override
    @DontInline
    public void recv(Region into, int peer, int tag, long context, Envelope outcome) {
        if (!shortcut.receive(into, peer, tag, context, outcome)) {
            Request receive = irecv(into, peer, tag, context);
            waitFor(receive);
            outcome.set(receive.envelope);
            requests.free(receive);
        }
    }

    @Override
    public boolean recvAtOnce(Region into, int peer, int tag, long context, Envelope outcome) {
        return shortcut.receiveIfThere(into, peer, tag, context, outcome);
    }

    @Override
    @DontInline
    public Request irecv(Region into, int peer, int tag, long context) {
        Request receive = irecvInit(into, peer, tag, context);
        incoming.post(receive);
        return receive;
    }

    @Override
    public Request irecvInit(Region into, int peer, int tag, long context) {
        return requests.take(Request.Kind.RECEIVE, into, peer, tag, context);
    }

    @Override
    public void start(PmlRequest persistent) {
        Request request = (Request) persistent;
        if (!request.isSend()) {
            incoming.post(request);
            return;
        }
        Peer to = creditedPeer(request.peer(), request.data);
        requests.begin(request);
        request.envelope.setWithdrawn(false);
        request.ungranted = !request.asked.synchronous && outgoing.isLong(request.data);
        if (outgoing.send(to, request.asked, request.data)) {
            requests.complete(request);
        } else {
            outgoing.awaitAnswer(to, request);
        }
    }

    @Override
    @DontInline
    public void probe(int peer, int tag, long context, Envelope outcome) {
        Request probe = requests.take(Request.Kind.PROBE, NO_DATA, peer, tag, context);
        probes.add(probe);
        for (int idleRounds = 0; !peek(peer, tag, context, outcome); ) {
            idleRounds = progress.step(idleRounds);
        }
        probes.remove(probe);
        requests.free(probe);
    }

    @Override
    @DontInline
    public boolean iprobe(int peer, int tag, long context, Envelope outcome) {
        progress.poll();
        for (int round = 0; !peek(peer, tag, context, outcome); round++) {
            if (!progress.retry(round)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public boolean peek(int peer, int tag, long context, Envelope outcome) {
        Message message = contexts.of(context).unexpected.find(peer, tag);
        if (message != null) {
            outcome.set(message);
        }
        return message != null;
    }

    @Override
    @DontInline
    public PmlMessage mprobe(int peer, int tag, long context, Envelope outcome) {
        probe(peer, tag, context, outcome);
        return takeProbed(context, outcome);
    }

    @Override
    @DontInline
    public @Nullable PmlMessage improbe(int peer, int tag, long context, Envelope outcome) {
        return iprobe(peer, tag, context, outcome) ? takeProbed(context, outcome) : null;
    }

    @Override
    @DontInline
    public PmlRequest imrecv(Region into, PmlMessage probed) {
        Message message = (Message) probed;
        Request receive = irecvInit(into, message.peer, message.tag, message.context);
        incoming.post(receive, message);
        return receive;
    }

    @Override
    public void cancel(PmlRequest request) {
        Request cancelled = (Request) request;
        if (!cancelled.isSend()) {
            incoming.cancel(cancelled);
        } else if (mayWithdraw(cancelled)) {
            int peer = cancelled.peer();
            long number = cancelled.number();
            beginWithdrawal(cancelled);
            send(NO_DATA, peer, 0, Withdrawal.context(number), SendMode.SYNCHRONOUS);
            endWithdrawal(peer, number, isWithdrawn(peer, number));
        }
    }

    @Override
    public boolean mayWithdraw(Operation send) {
        return withdrawals.mayBegin(peers.get(send.peer()), (Request) send);
    }

    @Override
    public void beginWithdrawal(Operation send) {
        withdrawals.begin(peers.get(send.peer()), (Request) send);
    }

    @Override
    public boolean isWithdrawn(int peer, long number) {
        return withdrawals.isWithdrawn(peers.get(peer), number);
    }

    @Override
    public void endWithdrawal(int peer, long number, boolean withdrawn) {
        withdrawals.end(peers.get(peer), number, withdrawn);
    }

    @Override
    public void free(PmlRequest request) {
        requests.free((Request) request);
    }

    @Override
    @DontInline
    public void waitFor(PmlRequest request) {
        progress.waitFor((Request) request);
    }

    @Override
    @DontInline
    public boolean test(PmlRequest request) {
        return progress.test((Request) request);
    }

    @Override
    @DontInline
    public void waitAll(@Nullable PmlRequest[] all, int count) {
        for (int i = 0; i < count; i++) {
            if (all[i] instanceof Request request) {
                progress.waitFor(request);
            }
        }
    }

    @Override
    @DontInline
    public boolean testAll(@Nullable PmlRequest[] all, int count) {
        for (int i = 0; i < count; i++) {
            if (all[i] instanceof Request request && !progress.test(request)) {
                return false;
            }
        }
        return true;
    }

    @Override
    @DontInline
    public int waitAny(@Nullable PmlRequest[] among, int count) {
        return progress.waitAny(among, count);
    }

    @Override
    @DontInline
    public int testAny(@Nullable PmlRequest[] among, int count) {
        return progress.testAny(among, count);
    }

    @Override
    @DontInline
    public int waitSome(@Nullable PmlRequest[] among, int count, int[] indices) {
        progress.waitAny(among, count);
        return progress.listComplete(among, count, indices);
    }

    @Override
    @DontInline
    public int testSome(@Nullable PmlRequest[] among, int count, int[] indices) {
        return progress.testAny(among, count) == NONE ? 0 : progress.listComplete(among, count, indices);
    }

    @Override
    public byte[] once(Supplier<byte[]> action) {
        return action.get();
    }

    @Override
    public void dump(long context, StringBuilder out) {
        report.dump(context, out);
    }

    @Override
    public void observe(HostObserver observer) {
        outgoing.observe(observer);
        incoming.observe(observer);
        progress.observe(observer);
        shortcut.observe(observer);
        withdrawals.observe(observer);
    }

    @Override
    public void holdArrivals(boolean hold) {
        incoming.hold(hold);
    }

    @Override
    public long sent(int peer) {
        return peers.peek(peer).sent;
    }

    @Override
    public long arrived(int peer) {
        return peers.peek(peer).arrived;
    }

    @Override
    public long lastLocator(int peer) {
        return peers.peek(peer).lastLocator;
    }

    @Override
    public boolean isFlowing(int peer) {
        return peers.peek(peer).flowing;
    }

    @Override
    public boolean isHeard(int peer) {
        return peers.peek(peer).heard;
    }

    @Override
    public boolean foundElsewhere(int peer, long number) {
        return outgoing.onFoundElsewhere(peers.get(peer), number);
    }

    @Override
    public void deliver(Header message) {
        incoming.deliver(message);
    }

    @Override
    public void sendRider(int peer, long key, Region bytes, int from, int to) {
        outgoing.sendRider(peers.get(peer), key, bytes, from, to);
    }

    @Override
    public void acknowledge(int peer, long number) {
        outgoing.onAcknowledge(peers.get(peer), number);
    }

    @Override
    public void acknowledgeBelow(int id, long limit, LongPredicate exceptions) {
        Peer peer = peers.get(id);
        for (Request send : List.copyOf(peer.unanswered.values())) {
            if (send.number() < limit && !exceptions.test(send.number())) {
                outgoing.onAcknowledge(peer, send.number());
            }
        }
    }

    @Override
    public long oldestUnmatched(int peer) {
        long oldest = Long.MAX_VALUE;
        for (Request send : peers.get(peer).unanswered.values()) {
            oldest = Math.min(oldest, send.number());
        }
        return oldest;
    }

    @Override
    public void resetPeer(int id, int incarnation) {
        Peer peer = peers.reconnect(id, incarnation);
        outgoing.reset(peer);
        incoming.reset(peer);
    }

    @Override
    public void settle(BooleanSupplier givesUp) {
        for (int idleRounds = 0; !incoming.isHeld() && !isSettled() && !givesUp.getAsBoolean(); ) {
            idleRounds = progress.step(idleRounds);
        }
    }

    @Override
    public boolean isReceiving() {
        return requests.isReceiving();
    }

    @Override
    public HostState snapshot() {
        return snapshots.take();
    }

    @Override
    public List<PmlRequest> underWay() {
        return List.copyOf(report.incomplete());
    }

    @Override
    public List<HostState.Send> waitingSends() {
        return report.incomplete().stream()
                .filter(request -> request.isSend() && request.asked.synchronous)
                .map(send -> new HostState.Send(send.peer(), send.number()))
                .toList();
    }

    @Override
    public int awaitedPeer() {
        return progress.awaitedPeer();
    }

    @Override
    public void restore(HostState state, List<PmlRequest> underWay) {
        snapshots.restore(state, underWay);
    }

    private Header describe(Region data, int peer, int tag, long context, SendMode mode) {
        sending.peer = peer;
        sending.tag = tag;
        sending.context = context;
        sending.length = data.length();
        sending.synchronous = mode == SendMode.SYNCHRONOUS;
        sending.repeated = mode == SendMode.REPEATED;
        return sending;
    }

    private boolean isSettled() {
        return btls.stream().allMatch(Btl::isFlushed)
                && peers.inUse().stream().allMatch(peer -> peer.granted.isEmpty() && outgoing.isSettled(peer));
    }

    /** A rank that only sends polls here, for the credit that its receivers have returned. */
    private Peer creditedPeer(int id, Region data) {
        Peer peer = peers.get(id);
        if (outgoing.lacksCredit(peer, data)) {
            progress.drain();
        }
        return peer;
    }

    private Message takeProbed(long context, Envelope probed) {
        UnexpectedQueue unexpected = contexts.of(context).unexpected;
        Message message = Objects.requireNonNull(unexpected.find(probed.peer(), probed.tag()));
        unexpected.remove(message);
        return message;
    }
}
