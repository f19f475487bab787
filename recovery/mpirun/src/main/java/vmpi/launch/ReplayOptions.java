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
            names = {"--replay", "-replay"},
            paramLabel = "DIR",
            description = "Replay one rank offline from the logs in this folder, which stays as it is.")
    private @Nullable Path folder;

    @Option(
            names = {"--rank", "-rank"},
            paramLabel = "N",
            description = "The rank to replay.")
    private @Nullable Integer rank;

    @Option(
            names = {"--debug", "-debug"},
            paramLabel = "PORT",
            description = "The replayed rank waits for a Java debugger on this port of 127.0.0.1.")
    private @Nullable Integer port;

    /** The command that replays a rank. */
    static String commandLine(Path folder, int rank) {
        return "mpirun --replay " + Shell.quote(folder.toString()) + " --rank " + rank;
    }

    /** Empty if no replay is asked for. */
    Optional<OfflineReplay.Request> request(List<String> command) {
        if (folder == null && rank == null && port == null) {
            return Optional.empty();
        }
        if (folder == null || rank == null) {
            throw new ConfigurationException(
                    "a replay takes a folder and a rank: mpirun --replay DIR --rank N [--debug PORT].");
        }
        if (port != null && (port < 0 || port > MAX_PORT)) {
            throw new ConfigurationException("--debug takes a port, from 0 to " + MAX_PORT + ".");
        }
        return Optional.of(new OfflineReplay.Request(
                folder.toAbsolutePath().normalize(),
                rank,
                port == null ? OptionalInt.empty() : OptionalInt.of(port),
                command));
    }
}
