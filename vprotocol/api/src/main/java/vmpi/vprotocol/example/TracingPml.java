package vmpi.vprotocol.example;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;
import vmpi.pml.Envelope;
import vmpi.pml.ForwardingPml;
import vmpi.pml.Pml;
import vmpi.pml.PmlMessage;
import vmpi.pml.PmlRequest;
import vmpi.pml.SendMode;

/** Reports each call before it is made. */
final class TracingPml extends ForwardingPml {
    private final Consumer<String> trace;

    TracingPml(Pml host, Consumer<String> trace) {
        super(host);
        this.trace = trace;
    }

    @Override
    public void addProcs(int[] peers) {
        trace.accept("addProcs of " + peers.length + " peers");
        super.addProcs(peers);
    }

    @Override
    public void delProcs(int[] peers) {
        trace.accept("delProcs of " + peers.length + " peers");
        super.delProcs(peers);
    }

    @Override
    public void enable(boolean enabled) {
        trace.accept("enable " + enabled);
        super.enable(enabled);
    }

    @Override
    public void progress() {
        trace.accept("progress");
        super.progress();
    }

    @Override
    public void addComm(long context) {
        trace.accept("addComm " + context);
        super.addComm(context);
    }

    @Override
    public void delComm(long context) {
        trace.accept("delComm " + context);
        super.delComm(context);
    }

    @Override
    public void send(Region data, int peer, int tag, long context, SendMode mode) {
        trace.accept("send " + data.length() + " bytes, " + envelope(peer, tag, context) + ", " + mode);
        super.send(data, peer, tag, context, mode);
    }

    @Override
    public PmlRequest isend(Region data, int peer, int tag, long context, SendMode mode) {
        trace.accept("isend " + data.length() + " bytes, " + envelope(peer, tag, context) + ", " + mode);
        return super.isend(data, peer, tag, context, mode);
    }

    @Override
    public PmlRequest isendInit(Region data, int peer, int tag, long context, SendMode mode) {
        trace.accept("isendInit " + data.length() + " bytes, " + envelope(peer, tag, context) + ", " + mode);
        return super.isendInit(data, peer, tag, context, mode);
    }

    @Override
    public void recv(Region into, int peer, int tag, long context, Envelope outcome) {
        trace.accept("recv " + envelope(peer, tag, context));
        super.recv(into, peer, tag, context, outcome);
    }

    @Override
    public PmlRequest irecv(Region into, int peer, int tag, long context) {
        trace.accept("irecv " + envelope(peer, tag, context));
        return super.irecv(into, peer, tag, context);
    }

    @Override
    public PmlRequest irecvInit(Region into, int peer, int tag, long context) {
        trace.accept("irecvInit " + envelope(peer, tag, context));
        return super.irecvInit(into, peer, tag, context);
    }

    @Override
    public void start(PmlRequest request) {
        trace.accept("start " + request);
        super.start(request);
    }

    @Override
    public void probe(int peer, int tag, long context, Envelope outcome) {
        trace.accept("probe " + envelope(peer, tag, context));
        super.probe(peer, tag, context, outcome);
    }

    @Override
    public boolean iprobe(int peer, int tag, long context, Envelope outcome) {
        trace.accept("iprobe " + envelope(peer, tag, context));
        return super.iprobe(peer, tag, context, outcome);
    }

    @Override
    public PmlMessage mprobe(int peer, int tag, long context, Envelope outcome) {
        trace.accept("mprobe " + envelope(peer, tag, context));
        return super.mprobe(peer, tag, context, outcome);
    }

    @Override
    public @Nullable PmlMessage improbe(int peer, int tag, long context, Envelope outcome) {
        trace.accept("improbe " + envelope(peer, tag, context));
        return super.improbe(peer, tag, context, outcome);
    }

    @Override
    public PmlRequest imrecv(Region into, PmlMessage message) {
        trace.accept("imrecv");
        return super.imrecv(into, message);
    }

    @Override
    public void cancel(PmlRequest request) {
        trace.accept("cancel " + request);
        super.cancel(request);
    }

    @Override
    public void free(PmlRequest request) {
        trace.accept("free " + request);
        super.free(request);
    }

    @Override
    public void waitFor(PmlRequest request) {
        trace.accept("waitFor " + request);
        super.waitFor(request);
    }

    @Override
    public boolean test(PmlRequest request) {
        trace.accept("test " + request);
        return super.test(request);
    }

    @Override
    public void waitAll(@Nullable PmlRequest[] requests, int count) {
        trace.accept("waitAll of " + count + " requests");
        super.waitAll(requests, count);
    }

    @Override
    public boolean testAll(@Nullable PmlRequest[] requests, int count) {
        trace.accept("testAll of " + count + " requests");
        return super.testAll(requests, count);
    }

    @Override
    public int waitAny(@Nullable PmlRequest[] requests, int count) {
        trace.accept("waitAny of " + count + " requests");
        return super.waitAny(requests, count);
    }

    @Override
    public int testAny(@Nullable PmlRequest[] requests, int count) {
        trace.accept("testAny of " + count + " requests");
        return super.testAny(requests, count);
    }

    @Override
    public int waitSome(@Nullable PmlRequest[] requests, int count, int[] indices) {
        trace.accept("waitSome of " + count + " requests");
        return super.waitSome(requests, count, indices);
    }

    @Override
    public int testSome(@Nullable PmlRequest[] requests, int count, int[] indices) {
        trace.accept("testSome of " + count + " requests");
        return super.testSome(requests, count, indices);
    }

    @Override
    public byte[] once(Supplier<byte[]> action) {
        trace.accept("once");
        return super.once(action);
    }

    private static String envelope(int peer, int tag, long context) {
        return "peer " + (peer == ANY_SOURCE ? "any" : peer) + ", tag " + (tag == ANY_TAG ? "any" : tag) + ", context "
                + context;
    }
}
