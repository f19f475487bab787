package vmpi.pml;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;

/** Passes every call on. A protocol extends this and overrides what it needs. */
public class ForwardingPml implements Pml {
    private final Pml next;

    public ForwardingPml(Pml next) {
        this.next = next;
    }

    @Override
    public void addProcs(int[] peers) {
        next.addProcs(peers);
    }

    @Override
    public void delProcs(int[] peers) {
        next.delProcs(peers);
    }

    @Override
    public void enable(boolean enabled) {
        next.enable(enabled);
    }

    @Override
    public void progress() {
        next.progress();
    }

    @Override
    public void addComm(long context) {
        next.addComm(context);
    }

    @Override
    public void delComm(long context) {
        next.delComm(context);
    }

    @Override
    public void send(Region data, int peer, int tag, long context, SendMode mode) {
        next.send(data, peer, tag, context, mode);
    }

    @Override
    public PmlRequest isend(Region data, int peer, int tag, long context, SendMode mode) {
        return next.isend(data, peer, tag, context, mode);
    }

    @Override
    public PmlRequest isendInit(Region data, int peer, int tag, long context, SendMode mode) {
        return next.isendInit(data, peer, tag, context, mode);
    }

    @Override
    public void recv(Region into, int peer, int tag, long context, Envelope outcome) {
        next.recv(into, peer, tag, context, outcome);
    }

    @Override
    public PmlRequest irecv(Region into, int peer, int tag, long context) {
        return next.irecv(into, peer, tag, context);
    }

    @Override
    public PmlRequest irecvInit(Region into, int peer, int tag, long context) {
        return next.irecvInit(into, peer, tag, context);
    }

    @Override
    public void start(PmlRequest request) {
        next.start(request);
    }

    @Override
    public void probe(int peer, int tag, long context, Envelope outcome) {
        next.probe(peer, tag, context, outcome);
    }

    @Override
    public boolean iprobe(int peer, int tag, long context, Envelope outcome) {
        return next.iprobe(peer, tag, context, outcome);
    }

    @Override
    public PmlMessage mprobe(int peer, int tag, long context, Envelope outcome) {
        return next.mprobe(peer, tag, context, outcome);
    }

    @Override
    public @Nullable PmlMessage improbe(int peer, int tag, long context, Envelope outcome) {
        return next.improbe(peer, tag, context, outcome);
    }

    @Override
    public PmlRequest imrecv(Region into, PmlMessage message) {
        return next.imrecv(into, message);
    }

    @Override
    public void cancel(PmlRequest request) {
        next.cancel(request);
    }

    @Override
    public void free(PmlRequest request) {
        next.free(request);
    }

    @Override
    public void waitFor(PmlRequest request) {
        next.waitFor(request);
    }

    @Override
    public boolean test(PmlRequest request) {
        return next.test(request);
    }

    @Override
    public void waitAll(@Nullable PmlRequest[] requests, int count) {
        next.waitAll(requests, count);
    }

    @Override
    public boolean testAll(@Nullable PmlRequest[] requests, int count) {
        return next.testAll(requests, count);
    }

    @Override
    public int waitAny(@Nullable PmlRequest[] requests, int count) {
        return next.waitAny(requests, count);
    }

    @Override
    public int testAny(@Nullable PmlRequest[] requests, int count) {
        return next.testAny(requests, count);
    }

    @Override
    public int waitSome(@Nullable PmlRequest[] requests, int count, int[] indices) {
        return next.waitSome(requests, count, indices);
    }

    @Override
    public int testSome(@Nullable PmlRequest[] requests, int count, int[] indices) {
        return next.testSome(requests, count, indices);
    }

    @Override
    public byte[] once(Supplier<byte[]> action) {
        return next.once(action);
    }

    @Override
    public void dump(long context, StringBuilder out) {
        next.dump(context, out);
    }
}
