package vmpi.vprotocol.replay;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import vmpi.memory.OwnWork;
import vmpi.memory.Region;
import vmpi.pml.Checkpointer;
import vmpi.pml.Envelope;
import vmpi.pml.ForwardingPml;
import vmpi.pml.Host;
import vmpi.pml.Interposer;
import vmpi.pml.Operation;
import vmpi.pml.PmlMessage;
import vmpi.pml.PmlRequest;
import vmpi.pml.SendMode;
import vmpi.vprotocol.capture.files.FileState;
import vmpi.vprotocol.log.Call;
import vmpi.vprotocol.log.RankLog;

/** Logs and replays the calls that make no choice. A subclass deals with the others. */
public abstract class LoggedPml extends ForwardingPml implements Checkpointer {
    protected final Host host;
    protected final Execution execution;

    private final Checkpointing checkpointing;

    protected LoggedPml(Interposer.Below below, RankLog log, Execution.Policy policy, SideLog side) {
        super(below.host());
        this.host = below.host();
        this.execution = new Execution(below, log, policy);
        this.checkpointing = new Checkpointing(execution, below, log, side);
    }

    /** Sums up the arguments that a replay must repeat. */
    protected static long arguments(int peer, int tag, long context) {
        return ((long) peer << 32 | Integer.toUnsignedLong(tag)) + context * 0x2545F4914F6CDD1DL;
    }

    protected static long arguments(PmlRequest request) {
        Operation operation = (Operation) request;
        return operation.number() << 16 | (operation.isSend() ? operation.peer() + 1 : 0);
    }

    /** Makes the program's files a part of the rank's checkpoints. It comes before {@link #enable}. */
    public final LoggedPml with(FileState files) {
        execution.files = files;
        return this;
    }

    @Override
    public final void enable(boolean enabled) {
        if (enabled) {
            execution.start();
        } else {
            execution.stop();
        }
        host.enable(enabled);
    }

    @Override
    public final void progress() {
        execution.begin(Call.PROGRESS, 0);
        if (execution.replay() == null) {
            host.progress();
        }
        execution.end();
    }

    @Override
    public final void send(Region view, int peer, int tag, long context, SendMode mode) {
        Region data = execution.keep(view);
        execution.begin(Call.SEND, arguments(peer, tag, context));
        execution.prepareSend(data.length());
        if (execution.isReplaying() && mode == SendMode.SYNCHRONOUS) {
            PmlRequest send = host.isend(data, peer, tag, context, mode);
            await(send);
            host.free(send);
        } else {
            host.send(data, peer, tag, context, mode);
        }
        execution.end();
    }

    @Override
    public final PmlRequest isend(Region data, int peer, int tag, long context, SendMode mode) {
        PmlRequest send = host.isendInit(data, peer, tag, context, mode);
        start(send);
        return send;
    }

    @Override
    public final void recv(Region view, int peer, int tag, long context, Envelope outcome) {
        Region into = execution.keep(view);
        execution.begin(Call.RECEIVE, arguments(peer, tag, context));
        if (execution.isReplaying()) {
            PmlRequest receive = host.irecv(into, peer, tag, context);
            await(receive);
            outcome.set(receive.envelope());
            host.free(receive);
        } else {
            host.recv(into, peer, tag, context, outcome);
        }
        execution.end();
    }

    @Override
    public final PmlRequest irecv(Region view, int peer, int tag, long context) {
        Region into = execution.keep(view);
        execution.begin(Call.RECEIVE, arguments(peer, tag, context));
        PmlRequest receive = host.irecv(into, peer, tag, context);
        execution.end();
        return receive;
    }

    @Override
    public final PmlRequest imrecv(Region view, PmlMessage message) {
        Region into = execution.keep(view);
        execution.begin(Call.RECEIVE, 0);
        PmlRequest receive = host.imrecv(into, message);
        execution.end();
        return receive;
    }

    @Override
    public final void start(PmlRequest request) {
        Operation operation = (Operation) request;
        execution.begin(operation.isSend() ? Call.SEND : Call.START, operation.peer());
        if (operation.isSend()) {
            execution.prepareSend(request.envelope().length());
        }
        host.start(request);
        execution.end();
    }

    @Override
    public final void probe(int peer, int tag, long context, Envelope outcome) {
        execution.begin(Call.PROBE, arguments(peer, tag, context));
        Replay replay = execution.replay();
        if (peer == ANY_SOURCE) {
            probeAnySource(replay, tag, context, outcome);
        } else if (replay == null) {
            host.probe(peer, tag, context, outcome);
            execution.probed(outcome);
        } else {
            replay.probe(peer, tag, context, outcome);
        }
        execution.end();
    }

    /** The part of a blocking probe that is a choice. {@code replay} is null if the call is live. */
    protected abstract void probeAnySource(@Nullable Replay replay, int tag, long context, Envelope outcome);

    @Override
    public final PmlMessage mprobe(int peer, int tag, long context, Envelope outcome) {
        probe(peer, tag, context, outcome);
        return host.mprobe(outcome.peer(), outcome.tag(), context, outcome);
    }

    @Override
    public final @Nullable PmlMessage improbe(int peer, int tag, long context, Envelope outcome) {
        return iprobe(peer, tag, context, outcome)
                ? host.mprobe(outcome.peer(), outcome.tag(), context, outcome)
                : null;
    }

    @Override
    public final void waitFor(PmlRequest request) {
        execution.begin(Call.WAIT, arguments(request));
        await(request);
        execution.end();
    }

    @Override
    public final void waitAll(@Nullable PmlRequest[] requests, int count) {
        execution.begin(Call.WAIT_ALL, count);
        Replay replay = execution.replay();
        if (replay == null) {
            host.waitAll(requests, count);
        } else {
            replay.completeAll(requests, count);
        }
        execution.end();
    }

    @Override
    public final byte[] once(Supplier<byte[]> action) {
        execution.begin(Call.ONCE, 0);
        Replay replay = execution.replay();
        byte[] result;
        if (replay == null) {
            execution.stabilize();
            result = perform(action);
            execution.logOutcome(Region.of(result));
        } else {
            replay.requiredOutcome();
            result = new byte[Math.toIntExact(replay.bodyLength())];
            replay.readBody(Region.of(result));
        }
        execution.end();
        return result;
    }

    @Override
    public final void dump(long context, StringBuilder out) {
        host.dump(context, out);
        execution.dump(out);
    }

    @Override
    public final boolean restore(Consumer<Source> reader) {
        atCheckpointCall();
        return checkpointing.restore(reader);
    }

    @Override
    public final void save(boolean always, Consumer<Sink> writer) {
        atCheckpointCall();
        checkpointing.save(always, writer);
    }

    /** The rank may start from here with nothing but a checkpoint, so a subclass forgets all that it does not save. */
    protected void atCheckpointCall() {}

    private static byte[] perform(Supplier<byte[]> action) {
        OwnWork.Mode before = OwnWork.ofThisThread().become(OwnWork.Mode.MPI_CALL);
        try {
            return action.get();
        } finally {
            OwnWork.end(before);
        }
    }

    private void await(PmlRequest request) {
        Replay replay = execution.replay();
        if (replay == null) {
            host.waitFor(request);
        } else {
            replay.complete(request);
        }
    }
}
