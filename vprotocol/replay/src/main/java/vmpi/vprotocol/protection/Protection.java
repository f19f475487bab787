package vmpi.vprotocol.protection;

import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import vmpi.control.Supervisor;
import vmpi.process.ProcessRuntime;
import vmpi.vprotocol.replay.ProtectedState;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.DiskFullException;

/**
 * The part of the {@link ProcessRuntime} that holds what a protected rank logs. If the disk has no room to open the
 * logs, it is empty from then on, and the job goes on unprotected.
 */
public final class Protection {
    private final int rank;
    private final Supervisor supervisor;
    private Optional<ProtectedState> state;

    /** Opens the logs at once. It does not return if one is damaged. */
    public Protection(int rank, Supervisor supervisor, Supplier<ProtectedState> opener) {
        this.rank = rank;
        this.supervisor = supervisor;
        this.state = attempt(opener);
    }

    /** Returns what {@code opener} makes of the state; empty if there is no room for that. */
    synchronized <T> Optional<T> open(Function<ProtectedState, T> opener) {
        return state.flatMap(opened -> attempt(() -> opener.apply(opened)));
    }

    private <T> Optional<T> attempt(Supplier<T> opener) {
        try {
            return Optional.of(opener.get());
        } catch (DamagedLogException e) {
            throw supervisor.replayFailed("rank " + rank + "'s log is damaged: " + e.getMessage() + ".");
        } catch (DiskFullException e) {
            state = Optional.empty();
            supervisor.unprotected(
                    "rank " + rank + " has no room for its log (" + e.getMessage() + ").\nThe job goes on without "
                            + "protection. Move mpi.vprotocol.dir to a larger disk.",
                    0);
            return Optional.empty();
        }
    }
}
