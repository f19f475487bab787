package vmpi.pessimist;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;
import vmpi.name.Directory;
import vmpi.pml.Envelope;
import vmpi.pml.Host;
import vmpi.pml.Idler;
import vmpi.pml.Interposer;
import vmpi.pml.Operation;
import vmpi.pml.Pml;
import vmpi.pml.PmlRequest;
import vmpi.vprotocol.replay.Recording;

/** Lets the host decide each choice, and logs the hits. */
final class RecordedChoices implements Choices {
    private final Host host;
    private final Directory directory;
    private final Idler idler;
    private final Recording recording;
    private final Region body = new Region();

    RecordedChoices(Interposer.Below below, Recording recording) {
        this.host = below.host();
        this.directory = below.directory();
        this.idler = below.idler();
        this.recording = recording;
    }

    @Override
    public void probeAnySource(int tag, long context, Envelope outcome) {
        host.probe(Pml.ANY_SOURCE, tag, context, outcome);
        logProbe(outcome);
    }

    @Override
    public boolean iprobe(int peer, int tag, long context, Envelope outcome) {
        boolean found = host.iprobe(peer, tag, context, outcome);
        if (found) {
            logProbe(outcome);
        }
        return found;
    }

    @Override
    public void cancel(Operation receive) {
        host.cancel(receive);
        logIf(Choices.isCancelled(receive));
    }

    @Override
    public boolean cancelSend(int step, BooleanSupplier live) {
        boolean hit = live.getAsBoolean();
        if (hit) {
            recording.logOutcome(0, step);
        }
        return hit;
    }

    @Override
    public boolean test(PmlRequest request) {
        return logIf(host.test(request));
    }

    @Override
    public boolean testAll(@Nullable PmlRequest[] requests, int count) {
        return logIf(host.testAll(requests, count));
    }

    @Override
    public int any(boolean blocks, @Nullable PmlRequest[] requests, int count) {
        int index = blocks ? host.waitAny(requests, count) : host.testAny(requests, count);
        if (index != Pml.NONE) {
            recording.logOutcome(index, 0);
        }
        return index;
    }

    @Override
    public int some(boolean blocks, @Nullable PmlRequest[] requests, int count, int[] indices) {
        int found = blocks ? host.waitSome(requests, count, indices) : host.testSome(requests, count, indices);
        if (found > 0) {
            recording.logOutcome(body.wrapBuffer(indices).narrow(0, (long) found * Integer.BYTES));
        }
        return found;
    }

    /** Pauses while any rank recovers. A polling loop would take that rank's core, and pile up misses to replay. */
    @Override
    public void afterMiss() {
        if (directory.anyRecovering()) {
            idler.pause();
        }
    }

    private boolean logIf(boolean hit) {
        if (hit) {
            recording.logOutcome(0, 0);
        }
        return hit;
    }

    private void logProbe(Envelope outcome) {
        recording.probed(outcome);
        recording.logOutcome(outcome.peer(), outcome.number());
    }
}
