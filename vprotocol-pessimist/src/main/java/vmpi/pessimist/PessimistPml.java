package vmpi.pessimist;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import vmpi.pml.Envelope;
import vmpi.pml.Operation;
import vmpi.pml.PmlRequest;
import vmpi.vprotocol.log.Call;
import vmpi.vprotocol.replay.Execution;
import vmpi.vprotocol.replay.LoggedPml;

/** Gives each call whose outcome depends on timing a position, and has {@link Choices} record or replay it. */
final class PessimistPml extends LoggedPml {
    private final Choices recorded;
    private final Choices replayed;
    private final KnownProbes knownProbes;

    PessimistPml(Execution execution) {
        super(execution);
        this.recorded = new RecordedChoices(execution.below(), execution.recording());
        this.replayed = new ReplayedChoices(host, execution.eventReplay());
        this.knownProbes = new KnownProbes(host);
        execution.keepInImages(knownProbes::state, knownProbes::restore);
    }

    @Override
    protected void probeAnySource(int tag, long context, Envelope outcome) {
        choices().probeAnySource(tag, context, outcome);
    }

    @Override
    public boolean iprobe(int peer, int tag, long context, Envelope outcome) {
        long probe = arguments(peer, tag, context);
        Choices choices = begin(Call.IPROBE, probe);
        if (knownProbes.findsAgain(probe, tag, context, outcome)) {
            host.progress();
            // Its sender may have withdrawn it just now, which a replay learns before it looks.
            if (knownProbes.findsAgain(probe, tag, context, outcome)) {
                return end(choices, true);
            }
        }
        boolean found = choices.iprobe(peer, tag, context, outcome);
        if (found) {
            knownProbes.remember(probe, outcome);
        }
        return end(choices, found);
    }

    @Override
    protected void cancelReceive(Operation receive) {
        begin(Call.CANCEL, arguments(receive)).cancel(receive);
        execution.end();
    }

    @Override
    protected boolean chooseInCancel(long arguments, int step, BooleanSupplier live) {
        boolean answer = begin(Call.CANCEL, arguments).cancelSend(step, live);
        execution.end();
        return answer;
    }

    @Override
    public boolean test(PmlRequest request) {
        Operation operation = (Operation) request;
        Choices choices = begin(Call.TEST, arguments(request));
        if (operation.isReported()) {
            // Finding it complete once more is no choice.
            host.progress();
        } else if (choices.test(request)) {
            operation.markReported();
        }
        return end(choices, operation.isReported());
    }

    @Override
    public boolean testAll(@Nullable PmlRequest[] requests, int count) {
        Choices choices = begin(Call.TEST_ALL, count);
        return end(choices, choices.testAll(requests, count));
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
        Choices choices = begin(call, count);
        int index = choices.any(call == Call.WAIT_ANY, requests, count);
        end(choices, index != NONE);
        return index;
    }

    private int some(Call call, @Nullable PmlRequest[] requests, int count, int[] indices) {
        Choices choices = begin(call, count);
        int found = choices.some(call == Call.WAIT_SOME, requests, count, indices);
        end(choices, found > 0);
        return found;
    }

    private Choices begin(Call call, long arguments) {
        execution.begin(call, arguments);
        execution.applyLog();
        return choices();
    }

    private Choices choices() {
        return execution.isReplaying() ? replayed : recorded;
    }

    private boolean end(Choices choices, boolean hit) {
        execution.end();
        if (!hit) {
            choices.afterMiss();
        }
        return hit;
    }
}
