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
     */
    record Launch(
            int peer,
            String name,
            int incarnation,
            String[] command,
            String workingFolder,
            Map<String, String> variables,
            Map<String, String> properties,
            Bind bind,
            boolean isProtected)
            implements Order {}

    /**
     * Part of a launch.
     *
     * @param unit {@code none}, {@code core} or {@code socket}
     * @param index the rank's place among its host's
     * @param width how many cores it takes
     * @param spread whether neighbours go to different sockets
     */
    record Bind(String unit, int index, int width, boolean spread) implements Order {}

    record Kill(int peer) implements Order {}

    record Terminate(int peer) implements Order {}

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
