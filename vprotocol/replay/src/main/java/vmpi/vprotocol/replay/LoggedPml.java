package vmpi.vprotocol.replay;

import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;
import vmpi.pml.Checkpointer;
import vmpi.pml.Envelope;
import vmpi.pml.ForwardingPml;
import vmpi.pml.Gate;
import vmpi.pml.Host;
import vmpi.pml.Operation;
import vmpi.pml.PmlMessage;
import vmpi.pml.PmlRequest;
import vmpi.pml.SendMode;
import vmpi.pml.TurnOrder;
import vmpi.pml.Withdrawal;
import vmpi.vprotocol.log.Call;
import vmpi.vprotocol.log.EventRecord;

/** Logs and replays the calls that make no choice. A protocol extends it with those whose outcome depends on timing. */
public abstract class LoggedPml extends ForwardingPml implements Checkpointer {
    /**
     * A send up to this length needs no request. Whether there is credit for it depends on timing, so it goes regardless.
     */
    private static final int SHORT_BYTES = 64;

    /** One message in so many of a channel still needs credit, which keeps a sender from running far ahead. */
    private static final int CHECKED_ONE_IN = 32;

    protected final Host host;
    protected final Execution execution;

    private final Gate gate;
    private final boolean isRevised;

    protected LoggedPml(Execution execution) {
        super(execution.below().host());
        this.host = execution.below().host();
        this.execution = execution;
        this.gate = execution.below().gate();
        this.isRevised = execution.isRevised();
    }

    /** Whether a standard send of this length, with this number on its channel, needs no request. */
    public static boolean goesAtOnce(long length, long number) {
        return length <= SHORT_BYTES && (number + 1) % CHECKED_ONE_IN != 0;
    }

    /** Sums up the arguments that a replay must repeat. */
    protected static long arguments(int peer, int tag, long context) {
        return ((long) peer << 32 | Integer.toUnsignedLong(tag)) + context * 0x2545F4914F6CDD1DL;
    }

    protected static long arguments(PmlRequest request) {
        Operation operation = (Operation) request;
        return operation.number() << 16 | (operation.isSend() ? operation.peer() + 1 : 0);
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
        beginWithLog(Call.PROGRESS, 0).progress();
        execution.end();
    }

    @Override
    public final void send(Region view, int peer, int tag, long context, SendMode mode) {
        Region data = keep(view);
        execution.begin(Call.SEND, arguments(peer, tag, context));
        execution.mode().prepareSend(data.length());
        execution.mode().send(data, peer, tag, context, mode);
        execution.end();
    }

    @Override
    public final boolean sendAtOnce(Region data, int peer, int tag, long context) {
        if (data.length() > SHORT_BYTES || !isRevised) {
            return false;
        }
        gate.awaitTurn(TurnOrder.NEVER);
        if (!goesAtOnce(data.length(), host.sent(peer))) {
            return false;
        }
        execution.begin(Call.SEND, peer);
        execution.mode().prepareSend(data.length());
        host.sendBeyondCredit(data, peer, tag, context);
        execution.end();
        return true;
    }

    @Override
    public final PmlRequest isend(Region view, int peer, int tag, long context, SendMode mode) {
        Region data = keep(view);
        execution.begin(Call.SEND, peer);
        execution.mode().prepareSend(data.length());
        PmlRequest send = host.isend(data, peer, tag, context, mode);
        execution.end();
        return send;
    }

    @Override
    public final void recv(Region view, int peer, int tag, long context, Envelope outcome) {
        Region into = keep(view);
        execution.begin(Call.RECEIVE, arguments(peer, tag, context));
        execution.mode().recv(into, peer, tag, context, outcome);
        execution.end();
    }

    @Override
    public final PmlRequest irecv(Region view, int peer, int tag, long context) {
        Region into = keep(view);
        execution.begin(Call.RECEIVE, arguments(peer, tag, context));
        PmlRequest receive = host.irecv(into, peer, tag, context);
        execution.end();
        return receive;
    }

    @Override
    public final PmlRequest imrecv(Region view, PmlMessage message) {
        Region into = keep(view);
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
            execution.mode().prepareSend(request.envelope().length());
        }
        host.start(request);
        execution.end();
    }

    @Override
    public final void probe(int peer, int tag, long context, Envelope outcome) {
        ExecutionMode mode = beginWithLog(Call.PROBE, arguments(peer, tag, context));
        if (peer == ANY_SOURCE) {
            probeAnySource(tag, context, outcome);
        } else {
            mode.probe(peer, tag, context, outcome);
        }
        execution.end();
    }

    /** Makes a blocking probe of any source, which is a choice. The call has begun, and the log has been applied. */
    protected abstract void probeAnySource(int tag, long context, Envelope outcome);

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

    /** The cancel of a send is a choice of whether to ask, a synchronous send, and the choice that the receiver has made. */
    @Override
    public final void cancel(PmlRequest request) {
        Operation operation = (Operation) request;
        int peer = operation.peer();
        long number = operation.number();
        long arguments = arguments(request);
        if (!operation.isSend()) {
            cancelReceive(operation);
        } else if (isRevised && chooseInCancel(arguments, EventRecord.CANCEL_ASKS, () -> host.mayWithdraw(operation))) {
            host.beginWithdrawal(operation);
            send(new Region(), peer, 0, Withdrawal.context(number), SendMode.SYNCHRONOUS);
            host.endWithdrawal(
                    peer,
                    number,
                    chooseInCancel(arguments, EventRecord.CANCEL_WINS, () -> host.isWithdrawn(peer, number)));
        }
    }

    /** Makes the whole call that cancels a receive, which is a choice. */
    protected abstract void cancelReceive(Operation receive);

    /** Makes a whole call that is one step in the cancel of a send. Unless it is replayed, {@code live} gives its answer. */
    protected abstract boolean chooseInCancel(long arguments, int step, BooleanSupplier live);

    /** A replay gets no acknowledgements, so a synchronous send that nobody will wait for would stay until the replay ends. */
    @Override
    public final void free(PmlRequest request) {
        if (execution.isReplaying() && request instanceof Operation send && send.isSend() && !send.isComplete()) {
            host.acknowledge(send.peer(), send.number());
        }
        host.free(request);
    }

    @Override
    public final void waitFor(PmlRequest request) {
        beginWithLog(Call.WAIT, arguments(request)).waitFor(request);
        execution.end();
    }

    @Override
    public final void waitAll(@Nullable PmlRequest[] requests, int count) {
        beginWithLog(Call.WAIT_ALL, count).waitAll(requests, count);
        execution.end();
    }

    @Override
    public final byte[] once(Supplier<byte[]> action) {
        byte[] result = beginWithLog(Call.ONCE, 0).once(action);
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
        return execution.checkpointer().restore(reader);
    }

    @Override
    public final void save(boolean always, Consumer<Sink> writer) {
        atCheckpointCall();
        execution.checkpointer().save(always, writer);
    }

    /** A later process may start here from a checkpoint, so a subclass must forget whatever it does not save. */
    protected void atCheckpointCall() {}

    /** Begins a call that posts nothing, so that the log can say at once which mode makes it. */
    private ExecutionMode beginWithLog(Call call, long arguments) {
        execution.begin(call, arguments);
        execution.applyLog();
        return execution.mode();
    }

    /** Threads share a scratch view, so a call that has to wait for its turn needs its own. */
    private Region keep(Region view) {
        return gate.isOutOfTurn() ? new Region().wrap(view) : view;
    }
}
