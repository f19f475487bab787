package vmpi.node;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import vmpi.error.SurroundingsException;
import vmpi.mca.Settings;
import vmpi.net.PortListener;
import vmpi.net.Secret;
import vmpi.vprotocol.job.LoggedProgress;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.remote.LogServer;
import vmpi.vprotocol.remote.Service;

/** A host's one port. It serves the host's logs, and a daemon also takes {@code mpirun}'s orders there. */
public final class HostServer implements AutoCloseable {
    private final PortListener listener;
    private volatile @Nullable LogServer logs;

    private volatile Consumer<SurroundingsException> onFault = fault -> {};

    public HostServer(List<InetAddress> addresses, Secret secret, PortListener.Service control) throws IOException {
        listener = new PortListener(addresses, secret, connection -> {
            int service = connection.read(1).get();
            LogServer server = logs;
            if (service == Service.CONTROL) {
                control.serve(connection);
            } else if (server != null) {
                try {
                    server.serve(service, connection);
                } catch (SurroundingsException fault) {
                    onFault.accept(fault);
                }
            } else {
                connection.close();
            }
        });
    }

    public String address() {
        return listener.address();
    }

    /**
     * Serves a folder from now on, and has the node say how far each rank that ends has got. {@code faults} is told, on any
     * thread, if the logs cannot be reached, and must stop the job.
     */
    public void serve(Path folder, Settings settings, LocalNode node, Consumer<SurroundingsException> faults) {
        LogServer server = new LogServer(folder, LogLimits.of(settings));
        onFault = faults;
        node.reportProgressFrom(peer -> {
            try {
                return server.progressOf(peer);
            } catch (SurroundingsException fault) {
                faults.accept(fault);
                return LoggedProgress.NONE;
            }
        });
        logs = server;
    }

    @Override
    public void close() {
        listener.close();
    }
}
