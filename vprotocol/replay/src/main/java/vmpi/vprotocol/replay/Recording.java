package vmpi.vprotocol.replay;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import vmpi.control.Supervisor;
import vmpi.error.CallSite;
import vmpi.memory.OwnWork;
import vmpi.memory.Region;
import vmpi.pml.Envelope;
import vmpi.pml.Header;
import vmpi.pml.Host;
import vmpi.pml.Operation;
import vmpi.pml.Pml;
import vmpi.pml.PmlRequest;
import vmpi.pml.SendMode;
import vmpi.vprotocol.log.Call;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.RankLog;

/** Makes calls live, and logs what a replay will need. This is the message path, so it allocates nothing. */
public final class Recording implements ExecutionMode {
    private final Host host;
    private final RankLog log;
    private final Supervisor supervisor;
    private final CallSequence calls;
    private final EventLog events;
    private final SentMessages sent;
    private final ReceivedMessages received;
    private final ThreadOrder threads;

    /** Whether this process has replayed, and has yet to begin a call that its predecessors had not finished. */
    private boolean beforeCrashPoint;

    private boolean replayable = true;

    Recording(EngineParts parts, ThreadOrder threads) {
        this.host = parts.below().host();
        this.log = parts.log();
        this.supervisor = parts.below().supervisor();
        this.calls = parts.calls();
        this.events = parts.events();
        this.sent = parts.sent();
        this.received = parts.received();
        this.threads = threads;
    }

    /** Logs that the current call found something. */
    public void logOutcome(int peerOrIndex, long number) {
        resume();
        events.logOutcome(peerOrIndex, number, EventLog.NO_BODY);
    }

    public void logOutcome(Region body) {
        resume();
        events.logOutcome(0, 0, body);
    }

    /** A probe has shown the program this message, so a replay may ask for it. */
    public void probed(Envelope message) {
        log.ledger().raise(Ledger.Count.SEEN, message.peer(), message.number() + 1);
    }

    @Override
    public void begin(Call call, long arguments) {
        received.applyRestarts();
        threads.begin(call, arguments);
        if (beforeCrashPoint) {
            reportIfPastCrashPoint();
        }
    }

    @Override
    public void applyLog() {}

    @Override
    public void end() {
        resume();
    }

    @Override
    public void prepareSend(long length) {
        sent.makeRoomFor(length);
    }

    @Override
    public void send(Region data, int peer, int tag, long context, SendMode mode) {
        host.send(data, peer, tag, context, mode);
    }

    @Override
    public void recv(Region into, int peer, int tag, long context, Envelope outcome) {
        host.recv(into, peer, tag, context, outcome);
    }

    @Override
    public void probe(int peer, int tag, long context, Envelope outcome) {
        host.probe(peer, tag, context, outcome);
        probed(outcome);
    }

    @Override
    public void progress() {
        host.progress();
    }

    @Override
    public void waitFor(PmlRequest request) {
        host.waitFor(request);
    }

    @Override
    public void waitAll(@Nullable PmlRequest[] requests, int count) {
        host.waitAll(requests, count);
    }

    /** The action has an effect outside MPI, so all that led to it is copied to other hosts first. */
    @Override
    public byte[] once(Supplier<byte[]> action) {
        log.copies().stabilize();
        byte[] result = perform(action);
        logOutcome(Region.of(result));
        return result;
    }

    @Override
    public boolean onSend(Header message, Region payload) {
        sent.append(message, payload);
        return true;
    }

    @Override
    public int onWildcard(Operation receive) {
        return Pml.ANY_SOURCE;
    }

    @Override
    public void onMatch(Operation receive, Header message, boolean logged) {
        if (logged) {
            events.logMatch(receive, message);
        }
    }

    @Override
    public void cannotReplay(String what, String advice) {
        if (replayable) {
            replayable = false;
            log.cannotReplay("rank " + log.rank() + " " + what + " (" + CallSite.here() + ")", advice);
        }
    }

    /**
     * Tells the supervisor once this process is past the point where its predecessor died, which was in or before the
     * call after the last finished one. Until then each new position checks again.
     */
    void reportIfPastCrashPoint() {
        beforeCrashPoint = calls.position() <= calls.reached();
        if (!beforeCrashPoint) {
            supervisor.passed();
        }
    }

    private void resume() {
        if (threads.resume() && beforeCrashPoint) {
            reportIfPastCrashPoint();
        }
    }

    private static byte[] perform(Supplier<byte[]> action) {
        OwnWork.Mode before = OwnWork.ofThisThread().become(OwnWork.Mode.MPI_CALL);
        try {
            return action.get();
        } finally {
            OwnWork.end(before);
        }
    }
}
