package vmpi.pml;

import java.util.function.BooleanSupplier;

/**
 * The order in which a replay lets threads make their PML calls. A PML call waits for its turn by itself. Code above
 * the PML must wait here first if it reads state that other threads' calls change. The caller holds the gate.
 */
public interface TurnOrder {
    /** For a caller that will make a PML call whatever happens. */
    BooleanSupplier NEVER = () -> false;

    /** Whether the calling thread's next PML call would have to wait for other threads. */
    boolean isOutOfTurn();

    /** Lets other threads in, until the caller's next PML call is due or it has become {@code needless}. */
    void awaitTurn(BooleanSupplier needless);
}
