package vmpi;

import java.util.function.Consumer;
import java.util.function.Supplier;
import vmpi.process.ProcessRuntime;

/**
 * Lets a restarted rank skip to its newest checkpoint, and lets logs be trimmed.
 *
 * <pre>{@code
 * Checkpoint.protect("grid", grid);
 * Checkpoint.protect("step", step);
 * Checkpoint.restore();
 * while (step[0] < steps) {
 *     ...
 *     step[0]++;
 *     Checkpoint.saveIfDue();
 * }
 * }</pre>
 *
 * A restarted rank runs its <em>set-up</em>, which is all that comes before {@link #restore}, and then goes on from
 * there with the protected data of its checkpoint. So that data must be all that the rest of the program depends on,
 * and from it the program must come to do what it did after the save. Ranks save independently of each other.
 *
 * <p>With no logging protocol these methods do nothing.
 */
public final class Checkpoint {
    private static final ProcessRuntime PROCESS = ProcessRuntime.current();
    private static final boolean LOGGED = PROCESS.session().logFolder().isPresent();

    private Checkpoint() {}

    /**
     * Adds data to each checkpoint, to be filled in place on a restore. After the set-up, a name may be given other data
     * of the same shape, as when two arrays are swapped.
     *
     * @param data a primitive array, an NIO buffer (its whole capacity), or arrays of those to any depth
     * @throws IllegalArgumentException if it is something else
     * @throws IllegalStateException if the name is new and the set-up is over
     */
    public static void protect(String name, Object data) {
        if (LOGGED) {
            PROCESS.protectedData().protect(name, data);
        }
    }

    /**
     * Adds a serialisable value to each checkpoint.
     *
     * @param supplier gives the value at a save, and has no other effect
     * @param consumer is given a copy on a restore
     * @throws IllegalStateException if the name is new and the set-up is over
     */
    public static <T> void protect(String name, Supplier<? extends T> supplier, Consumer<? super T> consumer) {
        if (LOGGED) {
            PROCESS.protectedData().<T>protect(name, supplier, consumer);
        }
    }

    /**
     * Ends the set-up. Call it once, after {@code MPI.Init}. A checkpoint with data of other names, types or sizes ends
     * the job, and is left as it is.
     *
     * @return whether the protected data now comes from a checkpoint
     * @throws IllegalStateException if a request is active
     */
    public static boolean restore() {
        return LOGGED && PROCESS.checkpoints().restore();
    }

    /**
     * Saves this rank's protected data, and returns once that is on disk.
     *
     * @throws IllegalStateException if the set-up is not over, a request is active, a communicator that was made after
     *     the set-up is still alive, or a value cannot be serialised
     */
    public static void save() {
        if (LOGGED) {
            PROCESS.checkpoints().save(true);
        }
    }

    /**
     * As {@link #save}, if {@code mpi.checkpoint.interval} has passed or a log is nearing its quota. It does not tell
     * whether it has saved, since that depends on timing.
     */
    public static void saveIfDue() {
        if (LOGGED) {
            PROCESS.checkpoints().save(false);
        }
    }
}
