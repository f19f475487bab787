package vmpi.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import vmpi.memory.Region;
import vmpi.pml.Envelope;
import vmpi.pml.ForwardingPml;
import vmpi.pml.Operation;
import vmpi.pml.Pml;
import vmpi.pml.PmlMessage;
import vmpi.pml.PmlRequest;
import vmpi.pml.SendMode;
import vmpi.pml.Withdrawal;
import vmpi.vprotocol.replay.LoggedPml;

/** Writes down each send, and every answer of the PML, in the rank's {@link History}. */
final class Witness extends ForwardingPml {
    /** A request's arguments, and the entry of its start until it has been found complete. */
    private static final class Known {
        final Region data = new Region();
        Supplier<Entry> start;
        boolean receives;
        int started = -1;
    }

    private final Pml next;
    private final History.Cursor history;
    private final IntToLongFunction sentTo;
    private final IdentityHashMap<PmlRequest, Known> requests = new IdentityHashMap<>();
    private final IdentityHashMap<PmlMessage, Integer> taken = new IdentityHashMap<>();

    Witness(Pml next, History.Cursor history, IntToLongFunction sentTo) {
        super(next);
        this.next = next;
        this.history = history;
        this.sentTo = sentTo;
    }

    @Override
    public void send(Region data, int peer, int tag, long context, SendMode mode) {
        int sent = history.record(sent(data, peer, tag, context, mode));
        super.send(data, peer, tag, context, mode);
        history.record(new Entry.Completed(sent));
    }

    /** The send is recorded before it is made, since a crash may come in the middle. */
    @Override
    public boolean sendAtOnce(Region data, int peer, int tag, long context) {
        if (!LoggedPml.goesAtOnce(data.length(), sentTo.applyAsLong(peer))) {
            return false;
        }
        int sent = history.record(sent(data, peer, tag, context, SendMode.STANDARD));
        assertThat(next.sendAtOnce(data, peer, tag, context)).isTrue();
        history.record(new Entry.Completed(sent));
        return true;
    }

    @Override
    public PmlRequest isend(Region data, int peer, int tag, long context, SendMode mode) {
        int sent = history.record(sent(data, peer, tag, context, mode));
        PmlRequest request = super.isend(data, peer, tag, context, mode);
        know(request, data, false).started = sent;
        return request;
    }

    @Override
    public PmlRequest isendInit(Region data, int peer, int tag, long context, SendMode mode) {
        PmlRequest request = super.isendInit(data, peer, tag, context, mode);
        Known known = know(request, data, false);
        known.start = () -> sent(known.data, peer, tag, context, mode);
        return request;
    }

    @Override
    public void recv(Region into, int peer, int tag, long context, Envelope outcome) {
        int posted = history.record(new Entry.Posted(peer, context, tag));
        super.recv(into, peer, tag, context, outcome);
        received(posted, outcome, into);
    }

    @Override
    public PmlRequest irecv(Region into, int peer, int tag, long context) {
        int posted = history.record(new Entry.Posted(peer, context, tag));
        PmlRequest request = super.irecv(into, peer, tag, context);
        know(request, into, true).started = posted;
        return request;
    }

    @Override
    public PmlRequest irecvInit(Region into, int peer, int tag, long context) {
        PmlRequest request = super.irecvInit(into, peer, tag, context);
        know(request, into, true).start = () -> new Entry.Posted(peer, context, tag);
        return request;
    }

    @Override
    public void start(PmlRequest request) {
        Known known = requests.get(request);
        known.started = history.record(known.start.get());
        super.start(request);
    }

    @Override
    public void probe(int peer, int tag, long context, Envelope outcome) {
        super.probe(peer, tag, context, outcome);
        history.record(found(outcome));
    }

    @Override
    public boolean iprobe(int peer, int tag, long context, Envelope outcome) {
        boolean hit = super.iprobe(peer, tag, context, outcome);
        history.record(hit ? found(outcome) : new Entry.Saw("iprobe", 0));
        return hit;
    }

    @Override
    public PmlMessage mprobe(int peer, int tag, long context, Envelope outcome) {
        return take(super.mprobe(peer, tag, context, outcome), new Entry.Posted(peer, context, tag), outcome);
    }

    @Override
    public PmlMessage improbe(int peer, int tag, long context, Envelope outcome) {
        return take(super.improbe(peer, tag, context, outcome), new Entry.Posted(peer, context, tag), outcome);
    }

    @Override
    public PmlRequest imrecv(Region into, PmlMessage message) {
        PmlRequest request = super.imrecv(into, message);
        know(request, into, true).started = taken.remove(message);
        return request;
    }

    @Override
    public void cancel(PmlRequest request) {
        Operation operation = (Operation) request;
        long before = operation.isSend() ? sentTo.applyAsLong(operation.peer()) : 0;
        super.cancel(request);
        if (operation.isSend() && sentTo.applyAsLong(operation.peer()) > before) {
            history.record(sent(
                    new Region(), operation.peer(), 0, Withdrawal.context(operation.number()), SendMode.SYNCHRONOUS));
        }
    }

    @Override
    public void waitFor(PmlRequest request) {
        super.waitFor(request);
        complete(request);
    }

    @Override
    public boolean test(PmlRequest request) {
        boolean hit = saw("test", super.test(request) ? 1 : 0) == 1;
        complete(hit ? request : null);
        return hit;
    }

    @Override
    public void waitAll(PmlRequest[] all, int count) {
        super.waitAll(all, count);
        Arrays.stream(all, 0, count).forEach(this::complete);
    }

    @Override
    public boolean testAll(PmlRequest[] all, int count) {
        boolean hit = saw("testAll", super.testAll(all, count) ? 1 : 0) == 1;
        Arrays.stream(all, 0, hit ? count : 0).forEach(this::complete);
        return hit;
    }

    @Override
    public int waitAny(PmlRequest[] among, int count) {
        return any(among, super.waitAny(among, count));
    }

    @Override
    public int testAny(PmlRequest[] among, int count) {
        return any(among, super.testAny(among, count));
    }

    @Override
    public int waitSome(PmlRequest[] among, int count, int[] indices) {
        return some(among, indices, super.waitSome(among, count, indices));
    }

    @Override
    public int testSome(PmlRequest[] among, int count, int[] indices) {
        return some(among, indices, super.testSome(among, count, indices));
    }

    @Override
    public byte[] once(Supplier<byte[]> action) {
        byte[] result = super.once(action);
        saw("once", Arrays.hashCode(result));
        return result;
    }

    /** What an image must hold. */
    Object state() {
        return requests;
    }

    @SuppressWarnings("unchecked")
    void restore(Object state) {
        requests.putAll((IdentityHashMap<PmlRequest, Known>) state);
    }

    private int any(PmlRequest[] among, int index) {
        complete(saw("index", index) == NONE ? null : among[index]);
        return index;
    }

    private int some(PmlRequest[] among, int[] indices, int found) {
        Arrays.stream(indices, 0, saw("count", found)).forEach(index -> any(among, index));
        return found;
    }

    private void complete(PmlRequest request) {
        Known known = requests.get(request);
        if (known == null || known.started < 0) {
            return;
        }
        if (!known.receives) {
            history.record(
                    request.envelope().isCancelled()
                            ? new Entry.Withdrawn(known.started)
                            : new Entry.Completed(known.started));
        } else if (request.envelope().isCancelled()) {
            saw("cancelled", known.started);
        } else {
            received(known.started, request.envelope(), known.data);
        }
        known.started = -1;
    }

    private PmlMessage take(PmlMessage message, Entry.Posted pattern, Envelope outcome) {
        if (message == null) {
            saw("improbe", 0);
        } else {
            taken.put(message, history.record(pattern));
            history.record(found(outcome));
        }
        return message;
    }

    private void received(int posted, Envelope outcome, Region data) {
        history.record(new Entry.Received(posted, found(outcome), Entry.Bytes.of(data, outcome.length())));
    }

    private int saw(String what, int value) {
        history.record(new Entry.Saw(what, value));
        return value;
    }

    private Known know(PmlRequest request, Region data, boolean receives) {
        Known known = new Known();
        known.data.wrap(data);
        known.receives = receives;
        requests.put(request, known);
        return known;
    }

    private static Entry sent(Region data, int peer, int tag, long context, SendMode mode) {
        return new Entry.Sent(peer, context, tag, mode == SendMode.SYNCHRONOUS, Entry.Bytes.of(data, data.length()));
    }

    private static Entry.Found found(Envelope message) {
        return new Entry.Found(message.peer(), message.number(), message.tag(), message.length());
    }
}
