package vmpi.request;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import vmpi.error.ErrorClass;
import vmpi.error.MpiError;
import vmpi.handle.Constants;
import vmpi.pml.Pml;
import vmpi.pml.PmlRequest;

/**
 * The requests of one wait or test on an array. After that call the object serves another. An error that a call throws has
 * been through the handler of its request.
 */
public final class Batch {
    /** What {@link #testAny} returns when some request is active and none is complete. */
    public static final int PENDING = -1;

    private static final int[] NO_INDICES = {};

    private final Transfers all;
    private final Engine engine;
    private final Pml pml;
    private @Nullable Transfer[] transfers = {};

    /** The PML's requests, each at the index of its transfer. */
    private @Nullable PmlRequest[] requests = {};

    private int[] indices = NO_INDICES;
    private int size;

    /** How much of {@link #requests} is in use. */
    private int listed;

    Batch(Transfers all, Engine engine) {
        this.all = all;
        this.engine = engine;
        this.pml = engine.pml();
    }

    public void waitAll() {
        for (int i = 0; i < size; i++) {
            Transfer transfer = transfers[i];
            if (transfer != null) {
                all.complete(transfer);
            }
        }
        retireAll();
        end();
    }

    public boolean testAll() {
        boolean complete = areAllComplete();
        if (complete) {
            for (int i = 0; i < size; i++) {
                Transfer transfer = transfers[i];
                if (transfer != null && transfer.isActive()) {
                    transfer.arrive();
                } else if (transfer != null) {
                    transfer.outcome().setEmpty();
                }
            }
            retireAll();
        }
        end();
        return complete;
    }

    /** Returns the index of the request that it completed, or {@code UNDEFINED} if none is active. */
    public int waitAny() {
        awaitTurnForAny();
        return endWith(anyActive() ? awaitFirst() : Constants.UNDEFINED);
    }

    /** As {@link #waitAny}, but returns {@link #PENDING} rather than wait. */
    public int testAny() {
        pollForAny();
        return endWith(anyActive() ? findFirst() : Constants.UNDEFINED);
    }

    /** Returns the indices of the requests that it completed, or null if none is active. */
    public int @Nullable [] waitSome() {
        awaitTurnForAny();
        if (!anyActive()) {
            end();
            return null;
        }
        if (engine.hasTasks()) {
            awaitFirst();
        }
        return endWithSome(firstFinished() == PENDING);
    }

    /** As {@link #waitSome}, but returns no index rather than wait. */
    public int @Nullable [] testSome() {
        pollForAny();
        if (!anyActive()) {
            end();
            return null;
        }
        return endWithSome(false);
    }

    <T> Batch of(@Nullable T[] holders, Function<T, @Nullable Transfer> held) {
        size = holders.length;
        if (transfers.length < size) {
            transfers = new Transfer[size];
            requests = new PmlRequest[size];
            indices = new int[size];
        }
        for (int i = 0; i < size; i++) {
            T holder = holders[i];
            if (holder != null) {
                transfers[i] = held.apply(holder);
            }
        }
        return this;
    }

    private boolean areAllComplete() {
        if (engine.isOutOfTurn()) {
            engine.awaitTurn(this::nonePending);
        }
        if (engine.hasTasks()) {
            engine.poll(nonePending());
        }
        for (int i = 0; i < size; i++) {
            Transfer transfer = transfers[i];
            if (transfer != null && transfer.isPending() && transfer.awaited() == null) {
                return false;
            }
        }
        return !listAwaited() || pml.testAll(requests, size);
    }

    private void awaitTurnForAny() {
        if (engine.isOutOfTurn()) {
            engine.awaitTurn(this::isAnyKnown);
        }
    }

    private void pollForAny() {
        awaitTurnForAny();
        if (engine.hasTasks()) {
            engine.poll(isAnyKnown());
        }
    }

    private int awaitFirst() {
        int count = listAwaited() ? size : 0;
        int index;
        while ((index = firstFinished()) == PENDING) {
            index = engine.step(requests, count);
            if (index != Engine.BACKGROUND) {
                return arrive(index);
            }
        }
        return index;
    }

    private int findFirst() {
        int index = firstFinished();
        if (index != PENDING || !listAwaited()) {
            return index;
        }
        index = pml.testAny(requests, size);
        return index == Pml.NONE ? PENDING : arrive(index);
    }

    private int arrive(int index) {
        requireNonNull(transfers[index]).arrive();
        return index;
    }

    private int endWith(int index) {
        if (index >= 0) {
            requireNonNull(transfers[index]).report();
        }
        end();
        return index;
    }

    private int[] endWithSome(boolean wait) {
        if (listAwaited()) {
            int arrived = wait ? pml.waitSome(requests, size, indices) : pml.testSome(requests, size, indices);
            for (int i = 0; i < arrived; i++) {
                arrive(indices[i]);
            }
        }
        int found = 0;
        for (int i = 0; i < size; i++) {
            Transfer transfer = transfers[i];
            if (transfer != null && transfer.isFinished()) {
                indices[found++] = i;
            }
        }
        int[] complete = found == 0 ? NO_INDICES : Arrays.copyOf(indices, found);
        retireAll();
        end();
        return complete;
    }

    /** Lets go of the requests, and so of the program's buffers. A call that fails leaves the object to the collector. */
    private void end() {
        for (int i = 0; i < size; i++) {
            transfers[i] = null;
        }
        while (listed > 0) {
            requests[--listed] = null;
        }
        all.giveBack(this);
    }

    /** Retires every finished request, and then reports the first that failed. */
    private void retireAll() {
        MpiError first = null;
        for (int i = 0; i < size; i++) {
            Transfer transfer = transfers[i];
            MpiError error = transfer != null && transfer.isFinished() ? transfer.retire() : null;
            if (transfer != null && error != null && first == null) {
                first = ErrorClass.IN_STATUS.error("request " + i + " failed with "
                        + transfer.handler().handle(error).getMessage());
            }
        }
        if (first != null) {
            throw first;
        }
    }

    /** Fills {@link #requests}, and returns whether there is any. */
    private boolean listAwaited() {
        boolean any = false;
        for (int i = 0; i < size; i++) {
            Transfer transfer = transfers[i];
            PmlRequest request = transfer == null ? null : transfer.awaited();
            requests[i] = request;
            any |= request != null;
        }
        listed = size;
        return any;
    }

    private boolean isAnyKnown() {
        return !anyActive() || firstFinished() != PENDING;
    }

    private boolean nonePending() {
        for (int i = 0; i < size; i++) {
            Transfer transfer = transfers[i];
            if (transfer != null && transfer.isPending()) {
                return false;
            }
        }
        return true;
    }

    private boolean anyActive() {
        for (int i = 0; i < size; i++) {
            Transfer transfer = transfers[i];
            if (transfer != null && transfer.isActive()) {
                return true;
            }
        }
        return false;
    }

    private int firstFinished() {
        for (int i = 0; i < size; i++) {
            Transfer transfer = transfers[i];
            if (transfer != null && transfer.isFinished()) {
                return i;
            }
        }
        return PENDING;
    }
}
