package vmpi.senderbased;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import vmpi.pml.Envelope;
import vmpi.pml.Operation;
import vmpi.pml.PmlRequest;
import vmpi.vprotocol.log.Call;
import vmpi.vprotocol.replay.Execution;
import vmpi.vprotocol.replay.LoggedPml;

/** Logs no choices. A rank that makes one goes on logging its sends for others, but can no longer be replayed itself. */
final class SenderBasedPml extends LoggedPml {
    private static final String ADVICE = "Use -Dmpi.vprotocol=pessimist, which logs such choices.";

    SenderBasedPml(Execution execution) {
        super(execution);
        execution.onWildcard(() -> execution.cannotReplay("receives from any source", ADVICE));
        execution.below().gate().onOverlap(() -> execution.cannotReplay("has threads that race inside MPI", ADVICE));
    }

    @Override
    protected void probeAnySource(int tag, long context, Envelope outcome) {
        execution.cannotReplay("probes any source", ADVICE);
        host.probe(ANY_SOURCE, tag, context, outcome);
        execution.recording().probed(outcome);
    }

    @Override
    public boolean iprobe(int peer, int tag, long context, Envelope outcome) {
        choose(Call.IPROBE);
        boolean found = host.iprobe(peer, tag, context, outcome);
        if (found) {
            execution.recording().probed(outcome);
        }
        return found;
    }

    @Override
    protected void cancelReceive(Operation receive) {
        choose(Call.CANCEL);
        host.cancel(receive);
    }

    @Override
    protected boolean chooseInCancel(long arguments, int step, BooleanSupplier live) {
        choose(Call.CANCEL);
        return live.getAsBoolean();
    }

    @Override
    public boolean test(PmlRequest request) {
        choose(Call.TEST);
        return host.test(request);
    }

    @Override
    public boolean testAll(@Nullable PmlRequest[] requests, int count) {
        choose(Call.TEST_ALL);
        return host.testAll(requests, count);
    }

    @Override
    public int waitAny(@Nullable PmlRequest[] requests, int count) {
        choose(Call.WAIT_ANY);
        return host.waitAny(requests, count);
    }

    @Override
    public int testAny(@Nullable PmlRequest[] requests, int count) {
        choose(Call.TEST_ANY);
        return host.testAny(requests, count);
    }

    @Override
    public int waitSome(@Nullable PmlRequest[] requests, int count, int[] indices) {
        choose(Call.WAIT_SOME);
        return host.waitSome(requests, count, indices);
    }

    @Override
    public int testSome(@Nullable PmlRequest[] requests, int count, int[] indices) {
        choose(Call.TEST_SOME);
        return host.testSome(requests, count, indices);
    }

    /** From here on the rank is never replayed, so it does not matter that the call ends before it is made. */
    private void choose(Call call) {
        execution.begin(call, 0);
        execution.cannotReplay("makes a call whose outcome depends on timing", ADVICE);
        execution.end();
    }
}
