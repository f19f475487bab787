package vmpi.pessimist;

import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;
import vmpi.name.Directory;
import vmpi.pml.Envelope;
import vmpi.pml.Idler;
import vmpi.pml.Interposer;
import vmpi.pml.Operation;
import vmpi.pml.PmlRequest;
import vmpi.vprotocol.capture.strand.Capture;
import vmpi.vprotocol.log.Call;
import vmpi.vprotocol.log.EventRecord;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.replay.CaptureLog;
import vmpi.vprotocol.replay.Execution;
import vmpi.vprotocol.replay.LoggedPml;
import vmpi.vprotocol.replay.Replay;

/**
 * Logs and replays the calls that make a choice. Only hits are logged. In replay, a call with no logged outcome misses
 * even though its message is there, and one with an outcome is given what it needs.
 */
public final class PessimistPml extends LoggedPml {
    private static final Execution.Policy POLICY = new Execution.Policy(
            true, "a changed program or input, or a clock or generator that is called by reflection");

    private final Directory directory;
    private final Idler idler;
    private final KnownProbes knownProbes;
    private final Region body = new Region();

    public PessimistPml(Interposer.Below below, RankLog log, Capture capture) {
        super(below, log, POLICY, new CaptureLog(capture));
        this.directory = below.directory();
        this.idler = below.idler();
        this.knownProbes = new KnownProbes(host);
        execution.logTurnsOf(capture.strands());
    }

    @Override
    protected void probeAnySource(@Nullable Replay replay, int tag, long context, Envelope outcome) {
        if (replay == null) {
            host.probe(ANY_SOURCE, tag, context, outcome);
            logProbe(outcome);
        } else {
            replayProbe(replay, replay.requiredOutcome(), tag, context, outcome);
        }
    }

    @Override
    public boolean iprobe(int peer, int tag, long context, Envelope outcome) {
        long probe = arguments(peer, tag, context);
        execution.begin(Call.IPROBE, probe);
        Replay replay = execution.replay();
        if (knownProbes.findsAgain(probe, tag, context, outcome)) {
            host.progress();
            return end(replay, true);
        }
        boolean found;
        if (replay == null) {
            found = host.iprobe(peer, tag, context, outcome);
            if (found) {
                logProbe(outcome);
            }
        } else {
            EventRecord hit = replay.outcome();
            found = hit != null;
            if (hit != null) {
                replayProbe(replay, hit, tag, context, outcome);
            }
        }
        if (found) {
            knownProbes.remember(probe, outcome);
        }
        return end(replay, found);
    }

    @Override
    public void cancel(PmlRequest request) {
        Operation operation = (Operation) request;
        if (operation.isSend()) {
            return;
        }
        execution.begin(Call.CANCEL, arguments(request));
        Replay replay = execution.replay();
        if (replay == null) {
            host.cancel(request);
            if (isCancelled(operation)) {
                execution.logOutcome(0, 0);
            }
        } else if (replay.outcome() != null) {
            host.cancel(request);
            if (!isCancelled(operation)) {
                throw replay.diverged("a cancel that had won finds its " + request + " matched");
            }
        } else {
            // It had matched, and must not be left for a later cancel to win.
            replay.complete(request);
        }
        execution.end();
    }

    @Override
    public boolean test(PmlRequest request) {
        Operation operation = (Operation) request;
        execution.begin(Call.TEST, arguments(request));
        Replay replay = execution.replay();
        if (operation.isReported()) {
            // Finding it complete once more is no choice.
            host.progress();
        } else if (replay == null ? logIf(host.test(request)) : replay.outcome() != null) {
            complete(replay, request);
            operation.markReported();
        }
        return end(replay, operation.isReported());
    }

    @Override
    public boolean testAll(@Nullable PmlRequest[] requests, int count) {
        execution.begin(Call.TEST_ALL, count);
        Replay replay = execution.replay();
        boolean all = replay == null ? logIf(host.testAll(requests, count)) : replay.outcome() != null;
        if (all && replay != null) {
            replay.completeAll(requests, count);
        }
        return end(replay, all);
    }

    @Override
    public int waitAny(@Nullable PmlRequest[] requests, int count) {
        return any(Call.WAIT_ANY, requests, count);
    }

    @Override
    public int testAny(@Nullable PmlRequest[] requests, int count) {
        return any(Call.TEST_ANY, requests, count);
    }

    @Override
    public int waitSome(@Nullable PmlRequest[] requests, int count, int[] indices) {
        return some(Call.WAIT_SOME, requests, count, indices);
    }

    @Override
    public int testSome(@Nullable PmlRequest[] requests, int count, int[] indices) {
        return some(Call.TEST_SOME, requests, count, indices);
    }

    @Override
    protected void atCheckpointCall() {
        knownProbes.forget();
    }

    private int any(Call call, @Nullable PmlRequest[] requests, int count) {
        execution.begin(call, count);
        Replay replay = execution.replay();
        int index;
        if (replay == null) {
            index = call == Call.WAIT_ANY ? host.waitAny(requests, count) : host.testAny(requests, count);
            if (index != NONE) {
                execution.logOutcome(index, 0);
            }
        } else {
            EventRecord hit = call == Call.WAIT_ANY ? replay.requiredOutcome() : replay.outcome();
            index = hit == null ? NONE : hit.peerOrIndex;
            if (hit != null) {
                completeAt(replay, requests, count, index);
            }
        }
        end(replay, index != NONE);
        return index;
    }

    private int some(Call call, @Nullable PmlRequest[] requests, int count, int[] indices) {
        execution.begin(call, count);
        Replay replay = execution.replay();
        int found = 0;
        if (replay == null) {
            found = call == Call.WAIT_SOME
                    ? host.waitSome(requests, count, indices)
                    : host.testSome(requests, count, indices);
            if (found > 0) {
                execution.logOutcome(body.wrapBuffer(indices).narrow(0, (long) found * Integer.BYTES));
            }
        } else if ((call == Call.WAIT_SOME ? replay.requiredOutcome() : replay.outcome()) != null) {
            found = (int) (replay.bodyLength() / Integer.BYTES);
            replay.readBody(body.wrapBuffer(indices));
            for (int i = 0; i < found; i++) {
                completeAt(replay, requests, count, indices[i]);
            }
        }
        end(replay, found > 0);
        return found;
    }

    /** While a rank recovers, a live miss pauses: it would take that rank's core, and pile up misses to replay. */
    private boolean end(@Nullable Replay replay, boolean hit) {
        execution.end();
        if (!hit && replay == null && directory.anyRecovering()) {
            idler.pause();
        }
        return hit;
    }

    private boolean logIf(boolean hit) {
        if (hit) {
            execution.logOutcome(0, 0);
        }
        return hit;
    }

    private void logProbe(Envelope outcome) {
        execution.probed(outcome);
        execution.logOutcome(outcome.peer(), outcome.number());
    }

    private static void replayProbe(Replay replay, EventRecord hit, int tag, long context, Envelope outcome) {
        long number = hit.number;
        replay.probe(hit.peerOrIndex, tag, context, outcome);
        if (outcome.number() != number) {
            throw replay.diverged("a probe finds message " + outcome.number() + " from rank " + outcome.peer()
                    + ", where it had found message " + number);
        }
    }

    private static void complete(@Nullable Replay replay, PmlRequest request) {
        if (replay != null) {
            replay.complete(request);
        }
    }

    private static void completeAt(Replay replay, @Nullable PmlRequest[] requests, int count, int index) {
        PmlRequest request = index < count ? requests[index] : null;
        if (request == null) {
            throw replay.diverged("it has no active request at index " + index + ", which had completed");
        }
        replay.complete(request);
    }

    private static boolean isCancelled(Operation receive) {
        return receive.isComplete() && receive.envelope().isCancelled();
    }
}
