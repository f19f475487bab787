package vmpi.vprotocol.replay;

import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;
import vmpi.pml.Checkpointer;
import vmpi.pml.Envelope;
import vmpi.pml.ForwardingPml;
import vmpi.pml.PmlMessage;
import vmpi.pml.PmlRequest;
import vmpi.pml.SendMode;
import vmpi.pml.TurnOrder;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DamagedLogException;

/**
 * Stands between the program and the engine, so that the engine need not catch a {@link DamagedLogException} and the
 * program never sees one. The job takes the fallback instead. The calls that are merely forwarded touch no log.
 *
 * <p>A lambda that captures arguments is allocated, which the message path must not do. So a call crosses in one of
 * three shapes, with its arguments beside it. Even that costs a few nanoseconds, so sends, receives and waits cross directly,
 * as does the question that comes before each: whose turn it is.
 */
public final class DamageBoundary extends ForwardingPml implements Checkpointer {
    /** What a call has in place of an argument or a result that its shape provides for. */
    private static final Region NOTHING = new Region();

    private final LoggedPml engine;
    private final RankLog log;

    /** A call with up to two arguments. */
    private interface PlainCall<A, B, R> {
        R make(LoggedPml pml, A first, B second);
    }

    private interface ProbeCall<R extends @Nullable Object> {
        R make(LoggedPml pml, int peer, int tag, long context, Envelope outcome);
    }

    /** A call on an array of requests. */
    private interface ArrayCall<A> {
        int make(LoggedPml pml, @Nullable PmlRequest[] requests, int count, A last);
    }

    DamageBoundary(LoggedPml engine, RankLog log) {
        super(engine);
        this.engine = engine;
        this.log = log;
    }

    @Override
    public void enable(boolean enabled) {
        cross(enabled, NOTHING, (pml, a, b) -> {
            pml.enable(a);
            return NOTHING;
        });
    }

    @Override
    public void delProcs(int[] peers) {
        cross(peers, NOTHING, (pml, a, b) -> {
            pml.delProcs(a);
            return NOTHING;
        });
    }

    @Override
    public void progress() {
        cross(NOTHING, NOTHING, (pml, a, b) -> {
            pml.progress();
            return NOTHING;
        });
    }

    @Override
    public void send(Region data, int peer, int tag, long context, SendMode mode) {
        try {
            engine.send(data, peer, tag, context, mode);
        } catch (DamagedLogException e) {
            throw log.damaged(e);
        }
    }

    @Override
    public boolean sendAtOnce(Region data, int peer, int tag, long context) {
        try {
            return engine.sendAtOnce(data, peer, tag, context);
        } catch (DamagedLogException e) {
            throw log.damaged(e);
        }
    }

    @Override
    public PmlRequest isend(Region data, int peer, int tag, long context, SendMode mode) {
        try {
            return engine.isend(data, peer, tag, context, mode);
        } catch (DamagedLogException e) {
            throw log.damaged(e);
        }
    }

    @Override
    public void recv(Region into, int peer, int tag, long context, Envelope outcome) {
        try {
            engine.recv(into, peer, tag, context, outcome);
        } catch (DamagedLogException e) {
            throw log.damaged(e);
        }
    }

    @Override
    public PmlRequest irecv(Region into, int peer, int tag, long context) {
        try {
            return engine.irecv(into, peer, tag, context);
        } catch (DamagedLogException e) {
            throw log.damaged(e);
        }
    }

    @Override
    public PmlRequest imrecv(Region into, PmlMessage message) {
        return cross(into, message, LoggedPml::imrecv);
    }

    @Override
    public void start(PmlRequest request) {
        cross(request, NOTHING, (pml, a, b) -> {
            pml.start(a);
            return NOTHING;
        });
    }

    @Override
    public void probe(int peer, int tag, long context, Envelope outcome) {
        cross(peer, tag, context, outcome, (pml, p, t, c, x) -> {
            pml.probe(p, t, c, x);
            return NOTHING;
        });
    }

    @Override
    public boolean iprobe(int peer, int tag, long context, Envelope outcome) {
        return cross(peer, tag, context, outcome, LoggedPml::iprobe);
    }

    @Override
    public PmlMessage mprobe(int peer, int tag, long context, Envelope outcome) {
        return cross(peer, tag, context, outcome, LoggedPml::mprobe);
    }

    @Override
    @SuppressWarnings("NullAway") // It does not see that the type argument is nullable.
    public @Nullable PmlMessage improbe(int peer, int tag, long context, Envelope outcome) {
        return cross(peer, tag, context, outcome, LoggedPml::improbe);
    }

    @Override
    public void cancel(PmlRequest request) {
        cross(request, NOTHING, (pml, a, b) -> {
            pml.cancel(a);
            return NOTHING;
        });
    }

    @Override
    public void waitFor(PmlRequest request) {
        try {
            engine.waitFor(request);
        } catch (DamagedLogException e) {
            throw log.damaged(e);
        }
    }

    @Override
    public boolean test(PmlRequest request) {
        return cross(request, NOTHING, (pml, a, b) -> pml.test(a));
    }

    @Override
    public void waitAll(@Nullable PmlRequest[] requests, int count) {
        cross(requests, count, NOTHING, (pml, r, n, x) -> {
            pml.waitAll(r, n);
            return n;
        });
    }

    @Override
    public boolean testAll(@Nullable PmlRequest[] requests, int count) {
        return cross(requests, count, NOTHING, (pml, r, n, x) -> pml.testAll(r, n) ? n : NONE) != NONE;
    }

    @Override
    public int waitAny(@Nullable PmlRequest[] requests, int count) {
        return cross(requests, count, NOTHING, (pml, r, n, x) -> pml.waitAny(r, n));
    }

    @Override
    public int testAny(@Nullable PmlRequest[] requests, int count) {
        return cross(requests, count, NOTHING, (pml, r, n, x) -> pml.testAny(r, n));
    }

    @Override
    public int waitSome(@Nullable PmlRequest[] requests, int count, int[] indices) {
        return cross(requests, count, indices, LoggedPml::waitSome);
    }

    @Override
    public int testSome(@Nullable PmlRequest[] requests, int count, int[] indices) {
        return cross(requests, count, indices, LoggedPml::testSome);
    }

    @Override
    public byte[] once(Supplier<byte[]> action) {
        return cross(action, NOTHING, (pml, a, b) -> pml.once(a));
    }

    @Override
    public boolean restore(Consumer<Source> reader) {
        return cross(reader, NOTHING, (pml, a, b) -> pml.restore(a));
    }

    @Override
    public void save(boolean always, Consumer<Sink> writer) {
        cross(always, writer, (pml, a, b) -> {
            pml.save(a, b);
            return NOTHING;
        });
    }

    /** Code above the PML asks for its turn directly, and the answer comes from the event log. */
    TurnOrder around(TurnOrder order) {
        return new TurnOrder() {
            @Override
            public boolean isOutOfTurn() {
                try {
                    return order.isOutOfTurn();
                } catch (DamagedLogException e) {
                    throw log.damaged(e);
                }
            }

            @Override
            public void awaitTurn(BooleanSupplier needless) {
                cross(order, needless, (pml, a, b) -> {
                    a.awaitTurn(b);
                    return NOTHING;
                });
            }
        };
    }

    private <A, B, R> R cross(A first, B second, PlainCall<A, B, R> call) {
        try {
            return call.make(engine, first, second);
        } catch (DamagedLogException e) {
            throw log.damaged(e);
        }
    }

    private <R extends @Nullable Object> R cross(int peer, int tag, long context, Envelope outcome, ProbeCall<R> call) {
        try {
            return call.make(engine, peer, tag, context, outcome);
        } catch (DamagedLogException e) {
            throw log.damaged(e);
        }
    }

    private <A> int cross(@Nullable PmlRequest[] requests, int count, A last, ArrayCall<A> call) {
        try {
            return call.make(engine, requests, count, last);
        } catch (DamagedLogException e) {
            throw log.damaged(e);
        }
    }
}
