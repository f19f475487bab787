package vmpi.launch;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import vmpi.error.Shell;
import vmpi.mca.ConfigurationException;

/** The options of an offline replay. */
final class ReplayOptions {
    private static final int MAX_PORT = 65_535;

    @Option(
            names = "--replay",
            paramLabel = "DIR",
            description = "Replay one rank offline from the logs in this folder, which stays as it is.")
    private @Nullable Path folder;

    @Option(names = "--rank", paramLabel = "N", description = "The rank to replay.")
    private @Nullable Integer rank;

    @Option(
            names = "--debug",
            paramLabel = "PORT",
            description = "The replayed rank waits for a Java debugger on this port of 127.0.0.1.")
    private @Nullable String port;

    /** The command that replays a rank. */
    static String commandLine(Path folder, int rank) {
        return "mpirun --replay " + Shell.quote(folder.toString()) + " --rank " + rank;
    }

    /** Empty if no replay is asked for. */
    Optional<OfflineReplay.Request> request(List<String> command) {
        if (folder == null && rank == null && port == null) {
            return Optional.empty();
        }
        if (folder == null && rank == null) {
            throw new ConfigurationException(
                    "--debug starts no debugger on a running job. Give java -agentlib:jdwp, or replay a rank with: mpirun --replay DIR --rank N --debug PORT.");
        }
        if (folder == null || rank == null) {
            throw new ConfigurationException(
                    "a replay takes a folder and a rank: mpirun --replay DIR --rank N [--debug PORT].");
        }
        if (port != null && (!port.matches("\\d{1,5}") || Integer.parseInt(port) > MAX_PORT)) {
            throw new ConfigurationException("--debug takes a port, from 0 to " + MAX_PORT + ".");
        }
        return Optional.of(new OfflineReplay.Request(
                folder.toAbsolutePath().normalize(),
                rank,
                port == null ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(port)),
                command));
    }
}
