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
import vmpi.vprotocol.job.JobLogs;
import vmpi.vprotocol.job.RankFolders;
import vmpi.vprotocol.remote.LogClient;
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

    LogTransfers(Hosts hosts, Settings settings, Function<Path, JobLogs> logsIn) {
        this.hosts = hosts;
        this.settings = settings;
        this.logsIn = logsIn;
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
                get(peer, others.next(), true, undoOnly, incoming);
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

    /** {@code into} loses what it had of this rank. */
    boolean get(int peer, ClusterHost host, boolean copy, boolean undoOnly, Path into) {
        logsIn.apply(into).erase(peer);
        boolean done = call(host, client -> client.get(peer, copy, undoOnly, into));
        if (!done) {
            logsIn.apply(into).erase(peer);
        }
        return done;
    }
}
