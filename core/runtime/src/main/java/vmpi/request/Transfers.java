package vmpi.request;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import vmpi.error.ErrorClass;
import vmpi.error.MpiError;
import vmpi.handle.Constants;
import vmpi.pml.Pml;
import vmpi.pml.PmlRequest;

/**
 * The wait and test calls. Arrays may hold nulls, which count as inactive requests, and an inactive request reports an
 * empty outcome. An error that these calls throw has been through the handler of its request.
 */
public final class Transfers {
    /** What {@link #testAny} returns when some request is active and none is complete. */
    public static final int PENDING = -1;

    private final Engine engine;
    private final Pml pml;
    private int active;

    public Transfers(Engine engine) {
        this.engine = engine;
        this.pml = engine.pml();
    }

    /** The number of requests that have been started, and neither completed nor freed. */
    public int active() {
        return active;
    }

    public void waitFor(Transfer transfer) {
        complete(transfer);
        retire(transfer);
    }

    public boolean test(Transfer transfer) {
        boolean complete = isComplete(transfer);
        if (complete) {
            retire(transfer);
        }
        return complete;
    }

    /** As {@link #test}, but leaves the request active. */
    public boolean isComplete(Transfer transfer) {
        if (engine.isOutOfTurn()) {
            engine.awaitTurn(() -> !isPending(transfer));
        }
        if (engine.hasTasks()) {
            engine.poll(!isPending(transfer));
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

    public void waitAll(@Nullable Transfer[] transfers) {
        for (Transfer transfer : transfers) {
            if (transfer != null) {
                complete(transfer);
            }
        }
        retireAll(transfers);
    }

    public boolean testAll(@Nullable Transfer[] transfers) {
        if (engine.isOutOfTurn()) {
            engine.awaitTurn(() -> nonePending(transfers));
        }
        if (engine.hasTasks()) {
            engine.poll(nonePending(transfers));
        }
        for (Transfer transfer : transfers) {
            if (transfer != null && transfer.isActive() && !transfer.isFinished() && transfer.awaited() == null) {
                return false;
            }
        }
        @Nullable PmlRequest[] requests = awaited(transfers);
        if (requests.length > 0 && !pml.testAll(requests, requests.length)) {
            return false;
        }
        for (Transfer transfer : transfers) {
            if (transfer != null && transfer.isActive()) {
                transfer.arrive();
            } else if (transfer != null) {
                transfer.outcome().setEmpty();
            }
        }
        retireAll(transfers);
        return true;
    }

    /** Returns the index of the request that it completed, or {@code UNDEFINED} if none is active. */
    public int waitAny(@Nullable Transfer[] transfers) {
        awaitTurnForAny(transfers);
        if (!anyActive(transfers)) {
            return Constants.UNDEFINED;
        }
        int index = awaitFirst(transfers);
        retire(requireNonNull(transfers[index]));
        return index;
    }

    /** As {@link #waitAny}, but returns {@link #PENDING} rather than wait. */
    public int testAny(@Nullable Transfer[] transfers) {
        awaitTurnForAny(transfers);
        if (engine.hasTasks()) {
            engine.poll(isAnyKnown(transfers));
        }
        if (!anyActive(transfers)) {
            return Constants.UNDEFINED;
        }
        int index = firstFinished(transfers);
        if (index == PENDING) {
            @Nullable PmlRequest[] requests = awaited(transfers);
            index = requests.length == 0 ? Pml.NONE : pml.testAny(requests, requests.length);
            if (index == Pml.NONE) {
                return PENDING;
            }
        }
        Transfer found = requireNonNull(transfers[index]);
        found.arrive();
        retire(found);
        return index;
    }

    /** Returns the indices of the requests that it completed, or null if none is active. */
    public int @Nullable [] waitSome(@Nullable Transfer[] transfers) {
        awaitTurnForAny(transfers);
        if (!anyActive(transfers)) {
            return null;
        }
        if (engine.hasTasks()) {
            awaitFirst(transfers);
        }
        return collect(transfers, firstFinished(transfers) == PENDING);
    }

    /** As {@link #waitSome}, but returns no index rather than wait. */
    public int @Nullable [] testSome(@Nullable Transfer[] transfers) {
        awaitTurnForAny(transfers);
        if (engine.hasTasks()) {
            engine.poll(isAnyKnown(transfers));
        }
        return anyActive(transfers) ? collect(transfers, false) : null;
    }

    Pml pml() {
        return pml;
    }

    void countActive(int change) {
        active += change;
    }

    private void awaitTurnForAny(@Nullable Transfer[] transfers) {
        if (engine.isOutOfTurn()) {
            engine.awaitTurn(() -> isAnyKnown(transfers));
        }
    }

    private static boolean isAnyKnown(@Nullable Transfer[] transfers) {
        return !anyActive(transfers) || firstFinished(transfers) != PENDING;
    }

    private static boolean nonePending(@Nullable Transfer[] transfers) {
        for (Transfer transfer : transfers) {
            if (isPending(transfer)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isPending(@Nullable Transfer transfer) {
        return transfer != null && transfer.isActive() && !transfer.isFinished();
    }

    private void complete(Transfer transfer) {
        PmlRequest request = transfer.awaited();
        if (request != null) {
            engine.waitFor(request);
            transfer.arrive();
        } else if (!transfer.isActive()) {
            transfer.outcome().setEmpty();
        }
        while (transfer.isActive() && !transfer.isFinished()) {
            engine.awaitStep();
        }
    }

    private int awaitFirst(@Nullable Transfer[] transfers) {
        @Nullable PmlRequest[] requests = awaited(transfers);
        int index;
        while ((index = firstFinished(transfers)) == PENDING) {
            index = engine.step(requests, requests.length);
            if (index != Engine.BACKGROUND) {
                requireNonNull(transfers[index]).arrive();
                break;
            }
        }
        return index;
    }

    private int[] collect(@Nullable Transfer[] transfers, boolean wait) {
        @Nullable PmlRequest[] requests = awaited(transfers);
        int[] indices = new int[transfers.length];
        if (requests.length > 0) {
            int arrived = wait
                    ? pml.waitSome(requests, requests.length, indices)
                    : pml.testSome(requests, requests.length, indices);
            for (int i = 0; i < arrived; i++) {
                requireNonNull(transfers[indices[i]]).arrive();
            }
        }
        int found = 0;
        for (int i = 0; i < transfers.length; i++) {
            Transfer transfer = transfers[i];
            if (transfer != null && transfer.isFinished()) {
                indices[found++] = i;
            }
        }
        int[] complete = Arrays.copyOf(indices, found);
        retireAll(transfers);
        return complete;
    }

    private static void retire(Transfer transfer) {
        MpiError error = transfer.isActive() ? transfer.retire() : null;
        if (error != null) {
            throw transfer.handler().handle(error);
        }
    }

    /** Retires every finished request, and then reports the first that failed. */
    private static void retireAll(@Nullable Transfer[] transfers) {
        MpiError first = null;
        for (int i = 0; i < transfers.length; i++) {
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

    /** The PML's requests, each at the index of its transfer; an empty array if there is none. */
    private static @Nullable PmlRequest[] awaited(@Nullable Transfer[] transfers) {
        @Nullable PmlRequest[] requests = new PmlRequest[transfers.length];
        boolean any = false;
        for (int i = 0; i < transfers.length; i++) {
            Transfer transfer = transfers[i];
            requests[i] = transfer == null ? null : transfer.awaited();
            any |= requests[i] != null;
        }
        return any ? requests : new PmlRequest[0];
    }

    private static boolean anyActive(@Nullable Transfer[] transfers) {
        for (Transfer transfer : transfers) {
            if (transfer != null && transfer.isActive()) {
                return true;
            }
        }
        return false;
    }

    private static int firstFinished(@Nullable Transfer[] transfers) {
        for (int i = 0; i < transfers.length; i++) {
            Transfer transfer = transfers[i];
            if (transfer != null && transfer.isFinished()) {
                return i;
            }
        }
        return PENDING;
    }
}
