package vmpi.vprotocol.replay;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;
import vmpi.pml.Envelope;
import vmpi.pml.Header;
import vmpi.pml.Host;
import vmpi.pml.Operation;
import vmpi.pml.PmlRequest;
import vmpi.pml.SendMode;
import vmpi.vprotocol.log.Call;
import vmpi.vprotocol.log.EventRecord;

/**
 * Makes calls from the logs, and checks them against what earlier processes of the rank did.
 *
 * <p>The replay covers the calls that were finished. The call after them may have left a send or matches in the logs.
 * Those are applied, and {@link Recording} then makes the rest of that call. The same goes for the calls that other
 * threads were blocked in.
 *
 * <p>The logs of a rank that has lost its host may end earlier, after the last outcome that it had copied. Its replay goes on
 * until it has sent again all that its peers have got.
 */
final class Replaying implements ExecutionMode {
    private final Host host;
    private final CallSequence calls;
    private final SentMessages sent;
    private final ReceivedMessages received;
    private final EventReplay events;
    private final Divergence divergence;
    private final ReplayProgress progress;
    private final ThreadReplay threads;
    private final Recording live;

    Replaying(EngineParts parts, EventReplay events, ReplayProgress progress, Recording live) {
        this.host = parts.below().host();
        this.calls = parts.calls();
        this.sent = parts.sent();
        this.received = parts.received();
        this.events = events;
        this.divergence = parts.divergence();
        this.progress = progress;
        this.threads = progress.threads();
        this.live = live;
    }

    @Override
    public void begin(Call call, long arguments) {
        threads.awaitCall(call, arguments);
        if (progress.isReplaying()) {
            received.applyRestarts();
            takePosition(call, arguments);
        } else {
            live.begin(call, arguments);
        }
    }

    @Override
    public void applyLog() {
        events.applyMatches();
        while (progress.isReplaying() && threads.suspendsCall()) {
            awaitResumption();
        }
        if (progress.isReplaying() && calls.position() > calls.reached() && events.due() == null) {
            if (!sent.isOwing() && !sent.awaitDemand()) {
                progress.goLive();
            } else if (calls.mayMiss()) {
                throw divergence.found(
                        "it calls " + calls.call() + " before " + sent.describeNext() + ", which it had not");
            }
        }
    }

    @Override
    public void end() {
        applyLog();
        if (!progress.isReplaying()) {
            live.end();
            return;
        }
        EventRecord unused = events.due();
        if (unused != null) {
            throw divergence.found("it makes no use of the outcome where " + unused);
        }
        if (calls.differsAtReached()) {
            throw divergence.found("this call, or one before it, is not the one that it had made");
        }
        progress.goLiveIfCaughtUp();
    }

    /** If the call had not got as far as its send, the replay ends here. */
    @Override
    public void prepareSend(long length) {
        if (!sent.isAhead()) {
            applyLog();
        }
        if (!progress.isReplaying()) {
            live.prepareSend(length);
        }
    }

    /** Only a synchronous send would wait, for an acknowledgement that a replay does not get. */
    @Override
    public void send(Region data, int peer, int tag, long context, SendMode mode) {
        if (mode == SendMode.SYNCHRONOUS) {
            PmlRequest send = host.isend(data, peer, tag, context, mode);
            awaitPosted(send);
            host.free(send);
        } else {
            host.send(data, peer, tag, context, mode);
        }
    }

    @Override
    public void recv(Region into, int peer, int tag, long context, Envelope outcome) {
        PmlRequest receive = host.irecv(into, peer, tag, context);
        awaitPosted(receive);
        outcome.set(receive.envelope());
        host.free(receive);
    }

    @Override
    public void probe(int peer, int tag, long context, Envelope outcome) {
        events.probe(peer, tag, context, outcome);
        live.probed(outcome);
    }

    @Override
    public void progress() {}

    @Override
    public void waitFor(PmlRequest request) {
        events.complete(request);
    }

    @Override
    public void waitAll(@Nullable PmlRequest[] requests, int count) {
        events.completeAll(requests, count);
    }

    @Override
    public byte[] once(Supplier<byte[]> action) {
        events.requiredOutcome();
        byte[] result = new byte[Math.toIntExact(events.bodyLength())];
        events.readBody(Region.of(result));
        return result;
    }

    @Override
    public boolean onSend(Header message, Region payload) {
        sent.check(message, payload);
        return false;
    }

    @Override
    public int onWildcard(Operation receive) {
        return events.sourceFor(receive);
    }

    @Override
    public void onMatch(Operation receive, Header message, boolean logged) {
        progress.countMessage();
        if (logged) {
            events.checkMatch(receive, message);
        }
    }

    @Override
    public void cannotReplay(String what, String advice) {
        throw divergence.found("it " + what + ", which a replay cannot repeat");
    }

    private void takePosition(Call call, long arguments) {
        threads.takeTurn();
        calls.begin(call, arguments);
        if (progress.hasMissedJump()) {
            throw divergence.found("its set-up makes more calls than before");
        }
        events.skipTurn();
    }

    /** Waits for the request that the current call has posted. The log's matches may be its own, so they come now. */
    private void awaitPosted(PmlRequest request) {
        applyLog();
        if (progress.isReplaying()) {
            waitFor(request);
        } else {
            live.waitFor(request);
        }
    }

    /** A call that was still blocked when the log ended waits for the end of the replay, and goes on live. */
    private void awaitResumption() {
        Call call = calls.call();
        threads.awaitResumption();
        if (progress.isReplaying()) {
            takePosition(call, ThreadReplay.RESUMED);
            events.applyMatches();
        }
    }
}
