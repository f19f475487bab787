package vmpi.coordinator;

import java.util.Map;
import vmpi.control.Notice;

/** What {@code mpirun} asks of a host. */
@SuppressWarnings("ArrayRecordComponent")
public sealed interface Order {
    /**
     * Starts a process. {@code Started} or {@code Failed}, and in the end {@code Ended}.
     *
     * @param variables for its environment, on top of the host's own
     * @param properties for its JVM
     * @param mergesErrors whether its standard error is its standard output
     */
    record Launch(
            int peer,
            String name,
            int incarnation,
            String[] command,
            String workingFolder,
            Map<String, String> variables,
            Map<String, String> properties,
            String dialect,
            Bind bind,
            boolean isProtected,
            boolean mergesErrors)
            implements Order {}

    /**
     * Part of a launch. Parts of a host go by the names that {@code --bind-to} takes.
     *
     * @param unit the kind of part that the rank is bound to; {@code none} for all of {@code cores}
     * @param cores those that it may use, as in a rankfile; empty for all
     * @param cpu what counts as a core
     * @param index the rank's place among its host's
     * @param width how many cores it takes
     * @param dealtTo the kind of part that ranks are dealt to in turn
     * @param inARow how many ranks such a part gets in each turn
     */
    record Bind(String unit, String cores, String cpu, int index, int width, String dealtTo, int inARow)
            implements Order {
        public static final Bind NONE = new Bind("none", "", "core", 0, 1, "board", 1);

        public boolean isNone() {
            return unit.equals("none") && cores.isEmpty();
        }
    }

    record Kill(int peer) implements Order {}

    record Terminate(int peer) implements Order {}

    /** Sends a signal, such as {@code USR1}, to the process and all that it has started. {@code QUIT} goes to its JVM alone. */
    record Signal(int peer, String name) implements Order {}

    /** {@code mpirun} is about to be suspended, so the daemon waits for its next order however long that takes. */
    record Suspend() implements Order {}

    record Notify(int peer, Notice notice) implements Order {}

    /** Standard input; no bytes for its end. {@code InputTaken}. */
    record Input(int peer, byte[] bytes) implements Order {}

    /**
     * Opens the host's folder for logs. {@code Protected} or {@code Failed}.
     *
     * @param folder empty for a temporary one
     * @param reuse whether it may hold logs already
     */
    record Protect(String folder, boolean reuse, Map<String, String> settings) implements Order {}

    /** The job is over. The daemon then closes the connection. */
    record Finish(boolean keepLogs, int peers) implements Order {}

    record Alive() implements Order {}
}
