package vmpi.request;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import vmpi.jit.DontInline;
import vmpi.memory.Spares;
import vmpi.pml.Pml;
import vmpi.pml.PmlRequest;

/**
 * The wait and test calls. An inactive request reports an empty outcome. An error that these calls throw has been through
 * the handler of its request.
 */
public final class Transfers {
    private final Engine engine;
    private final Pml pml;
    private final Spares<Batch> spare = new Spares<>(16);
    private int active;

    public Transfers(Engine engine) {
        this.engine = engine;
        this.pml = engine.pml();
    }

    /** The number of requests that have been started, and neither completed nor freed. */
    public int active() {
        return active;
    }

    @DontInline
    public void waitFor(Transfer transfer) {
        complete(transfer);
        transfer.report();
    }

    public boolean test(Transfer transfer) {
        boolean complete = isComplete(transfer);
        if (complete) {
            transfer.report();
        }
        return complete;
    }

    /** As {@link #test}, but leaves the request active. */
    public boolean isComplete(Transfer transfer) {
        if (engine.isOutOfTurn()) {
            engine.awaitTurn(() -> !transfer.isPending());
        }
        if (engine.hasTasks()) {
            engine.poll(!transfer.isPending());
        }
        if (!transfer.isActive()) {
            transfer.outcome().setEmpty();
            return true;
        }
        PmlRequest request = transfer.awaited();
        if (request != null && pml.test(request)) {
            transfer.arrive();
        }
        return transfer.isFinished();
    }

    /** For one call on the requests that {@code holders} hold. Nulls count as inactive requests. */
    public <T> Batch batch(@Nullable T[] holders, Function<T, @Nullable Transfer> held) {
        Batch batch = spare.take();
        return (batch == null ? new Batch(this, engine) : batch).of(holders, held);
    }

    void giveBack(Batch batch) {
        spare.giveBack(batch);
    }

    Pml pml() {
        return pml;
    }

    void countActive(int change) {
        active += change;
    }

    /** Waits until the request is complete, and leaves it active. */
    void complete(Transfer transfer) {
        PmlRequest request = transfer.awaited();
        if (request != null) {
            engine.waitFor(request);
            transfer.arrive();
        } else if (!transfer.isActive()) {
            transfer.outcome().setEmpty();
        }
        while (transfer.isPending()) {
            engine.awaitStep();
        }
    }
}
