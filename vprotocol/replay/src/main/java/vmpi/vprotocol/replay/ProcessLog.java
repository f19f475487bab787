package vmpi.vprotocol.replay;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import vmpi.control.Supervisor;
import vmpi.mca.Settings;
import vmpi.name.Directory;
import vmpi.net.Network;
import vmpi.vprotocol.copy.JobDisk;
import vmpi.vprotocol.copy.Mirror;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.remote.CopyLine;
import vmpi.vprotocol.remote.DaemonQueries;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.DiskFullException;
import vmpi.vprotocol.store.UntouchedDisk;

/** This process's one {@link RankLog}, which the agent needs before {@code Init} and the protocol after it. */
public final class ProcessLog {
    private static @Nullable RankLog log;
    private static boolean noRoom;

    private ProcessLog() {}

    /** Returns what {@code user} makes of the log. If the disk has no room for that, the job goes on unprotected. */
    public static synchronized <T> Optional<T> use(
            Path folder, Directory directory, Settings settings, Supervisor supervisor, Function<RankLog, T> user) {
        int rank = directory.self();
        try {
            if (log == null && !noRoom) {
                log = open(folder, directory, LogLimits.of(settings), supervisor);
            }
            return log == null || noRoom ? Optional.empty() : Optional.of(user.apply(log));
        } catch (DamagedLogException e) {
            throw supervisor.replayFailed("rank " + rank + "'s log is damaged: " + e.getMessage() + ".");
        } catch (DiskFullException e) {
            noRoom = true;
            supervisor.unprotected(
                    "rank " + rank + " has no room for its log (" + e.getMessage() + ").\nThe job goes on without "
                            + "protection. Move mpi.vprotocol.dir to a larger disk.",
                    0);
            return Optional.empty();
        }
    }

    private static RankLog open(Path folder, Directory directory, LogLimits limits, Supervisor supervisor) {
        if (supervisor.replaysAlone()) {
            return new RankLog(
                    new UntouchedDisk(new FileDisk(folder), directory.self()), directory.self(), limits, supervisor);
        }
        Network network = supervisor.network().filter(Network::spansHosts).orElse(null);
        Disk disk = network == null
                ? FileDisk.ofRank(folder)
                : new JobDisk(
                        FileDisk.ofRank(folder),
                        directory,
                        new DaemonQueries(network),
                        System::nanoTime,
                        network.settings().get(Network.TIMEOUT).toNanos() / 8);
        RankLog opened = new RankLog(disk, directory.self(), limits, supervisor);
        if (network != null && !network.copyServer().isEmpty()) {
            Mirror mirror = new Mirror(opened, directory, new CopyLine(network, directory));
            opened.keepCopies(mirror);
            network.onCopyWanted(mirror::stabilizeFromOutside);
        }
        return opened;
    }
}
