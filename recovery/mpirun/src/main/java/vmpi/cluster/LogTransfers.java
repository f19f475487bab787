package vmpi.cluster;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import vmpi.error.Surroundings;
import vmpi.mca.Settings;
import vmpi.memory.FileRemoval;
import vmpi.net.Connection;
import vmpi.vprotocol.copy.Adoption;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.job.JobLogs;
import vmpi.vprotocol.job.RankFolders;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.remote.LogClient;
import vmpi.vprotocol.remote.LogParts;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.undo.HostFiles;
import vmpi.vprotocol.undo.LocalHostFiles;

/** Calls to the hosts' daemons about logs and files. A host that cannot serve its logs is given up. */
final class LogTransfers {
    interface Call {
        void on(LogClient client) throws IOException;
    }

    /** Logs arrive in this folder, and replace those in the job's only when they are whole. */
    private static final String INCOMING = "incoming";

    private final Hosts hosts;
    private final Settings settings;
    private final Function<Path, JobLogs> logsIn;

    /** By peer, its checkpoint in the last complete round. */
    Map<Integer, Long> agreed = Map.of();

    LogTransfers(Hosts hosts, Settings settings, Function<Path, JobLogs> logsIn) {
        this.hosts = hosts;
        this.settings = settings;
        this.logsIn = logsIn;
    }

    long agreed(int peer) {
        return agreed.getOrDefault(peer, 0L);
    }

    /** Returns whether the host has answered. */
    boolean call(ClusterHost host, Call call) {
        try {
            if (host.isUp()) {
                call.on(hosts.logsOf(host, settings));
                return true;
            }
        } catch (IOException e) {
            host.fail("its logs cannot be reached: " + Connection.reason(e));
        }
        return false;
    }

    /** The files as each host that is up sees them. {@code folder} is the job's on this host. */
    Map<ClusterHost, HostFiles> filesByHost(Path folder) {
        Map<ClusterHost, HostFiles> files = new LinkedHashMap<>();
        for (ClusterHost host : hosts.all()) {
            if (host.isHere()) {
                files.put(host, new LocalHostFiles(folder, LocalHostFiles::epochNs));
            } else {
                call(host, client -> files.put(host, client.hostFiles(host.name)));
            }
        }
        return files;
    }

    /** Takes a rank's logs from its host, or else their copy. Returns false if the host does not answer and there is no copy. */
    boolean fetch(int peer, @Nullable ClusterHost host, boolean undoOnly, Path into) {
        Path incoming = into.resolve(INCOMING);
        try {
            boolean answered = host != null && get(peer, host, false, undoOnly, incoming);
            for (Iterator<ClusterHost> others = hosts.all().iterator();
                    others.hasNext() && !logsIn.apply(incoming).progressOf(peer).exists(); ) {
                if (get(peer, others.next(), true, undoOnly, incoming) && !undoOnly) {
                    try (Disk disk = new FileDisk(incoming)) {
                        Adoption.complete(disk, peer, LogLimits.of(settings), agreed(peer));
                    }
                }
            }
            boolean found = answered || logsIn.apply(incoming).progressOf(peer).exists();
            if (found) {
                logsIn.apply(into).erase(peer);
                RankFolders.duplicate(incoming, into, peer, false);
            }
            return found;
        } catch (IOException e) {
            throw Surroundings.fault("cannot move rank " + peer + "'s logs into " + into, e);
        } finally {
            FileRemoval.deleteQuietly(incoming);
        }
    }

    /** For another thread, and for a rank that may be running. A failure does not count against the host. */
    ClusterLogs.Source sourceOf(int peer, ClusterHost host) throws IOException {
        if (host.isHere()) {
            return (part, into) -> LogParts.copy(Path.of(host.logFolder), peer, part, LogLimits.of(settings), into);
        }
        LogClient client = hosts.logsOf(host, settings);
        return (part, into) -> client.get(peer, false, part, into);
    }

    /** {@code into} loses what it had of this rank. */
    boolean get(int peer, ClusterHost host, boolean copy, boolean undoOnly, Path into) {
        logsIn.apply(into).erase(peer);
        boolean done = call(host, client -> client.get(peer, copy, undoOnly ? LogParts.UNDO_LOG : LogParts.ALL, into));
        if (!done) {
            logsIn.apply(into).erase(peer);
        }
        return done;
    }
}
