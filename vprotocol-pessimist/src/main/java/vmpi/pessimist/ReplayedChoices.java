package vmpi.pessimist;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;
import vmpi.pml.Envelope;
import vmpi.pml.Host;
import vmpi.pml.Operation;
import vmpi.pml.Pml;
import vmpi.pml.PmlRequest;
import vmpi.vprotocol.log.EventRecord;
import vmpi.vprotocol.replay.EventReplay;

/**
 * Repeats the logged choices. A call with no logged outcome misses, even though its message is there. One with an
 * outcome is given the messages that it needs.
 */
final class ReplayedChoices implements Choices {
    private final Host host;
    private final EventReplay replay;
    private final Region body = new Region();

    ReplayedChoices(Host host, EventReplay replay) {
        this.host = host;
        this.replay = replay;
    }

    @Override
    public void probeAnySource(int tag, long context, Envelope outcome) {
        probe(replay.requiredOutcome(), tag, context, outcome);
    }

    @Override
    public boolean iprobe(int peer, int tag, long context, Envelope outcome) {
        EventRecord hit = replay.outcome();
        if (hit != null) {
            probe(hit, tag, context, outcome);
        }
        return hit != null;
    }

    @Override
    public void cancel(Operation receive) {
        if (replay.outcome() == null) {
            // It had matched, and must not be left for a later cancel to win.
            replay.complete(receive);
            return;
        }
        host.cancel(receive);
        if (!Choices.isCancelled(receive)) {
            throw replay.diverged("a cancel that had won finds its " + receive + " matched");
        }
    }

    @Override
    public boolean cancelSend(int step, BooleanSupplier live) {
        return replay.outcome() != null;
    }

    @Override
    public boolean test(PmlRequest request) {
        boolean hit = replay.outcome() != null;
        if (hit) {
            replay.complete(request);
        }
        return hit;
    }

    @Override
    public boolean testAll(@Nullable PmlRequest[] requests, int count) {
        boolean hit = replay.outcome() != null;
        if (hit) {
            replay.completeAll(requests, count);
        }
        return hit;
    }

    @Override
    public int any(boolean blocks, @Nullable PmlRequest[] requests, int count) {
        EventRecord hit = outcome(blocks);
        if (hit == null) {
            return Pml.NONE;
        }
        int index = hit.peerOrIndex;
        completeAt(requests, count, index);
        return index;
    }

    @Override
    public int some(boolean blocks, @Nullable PmlRequest[] requests, int count, int[] indices) {
        if (outcome(blocks) == null) {
            return 0;
        }
        int found = (int) (replay.bodyLength() / Integer.BYTES);
        replay.readBody(body.wrapBuffer(indices));
        for (int i = 0; i < found; i++) {
            completeAt(requests, count, indices[i]);
        }
        return found;
    }

    @Override
    public void afterMiss() {}

    private @Nullable EventRecord outcome(boolean blocks) {
        return blocks ? replay.requiredOutcome() : replay.outcome();
    }

    private void probe(EventRecord hit, int tag, long context, Envelope outcome) {
        long number = hit.number;
        replay.probe(hit.peerOrIndex, tag, context, outcome);
        if (outcome.number() != number) {
            throw replay.diverged("a probe finds message " + outcome.number() + " from rank " + outcome.peer()
                    + ", where it had found message " + number);
        }
    }

    private void completeAt(@Nullable PmlRequest[] requests, int count, int index) {
        PmlRequest request = index < count ? requests[index] : null;
        if (request == null) {
            throw replay.diverged("it has no active request at index " + index + ", which had completed");
        }
        replay.complete(request);
    }
}
