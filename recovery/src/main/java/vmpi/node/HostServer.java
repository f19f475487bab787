package vmpi.node;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import vmpi.mca.Settings;
import vmpi.net.Listener;
import vmpi.net.Secret;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.remote.LogServer;
import vmpi.vprotocol.remote.Service;

/** A host's one port: for its logs, and on other hosts than its own for {@code mpirun}'s orders. */
public final class HostServer implements AutoCloseable {
    private final Listener listener;
    private volatile @Nullable LogServer logs;

    public HostServer(List<InetAddress> addresses, Secret secret, Listener.Service control) throws IOException {
        listener = new Listener(addresses, secret, connection -> {
            int service = connection.read(1).get();
            LogServer server = logs;
            if (service == Service.CONTROL) {
                control.serve(connection);
            } else if (server != null) {
                server.serve(service, connection);
            } else {
                connection.close();
            }
        });
    }

    public String address() {
        return listener.address();
    }

    /** Serves a folder from now on, and has the node say how far each rank that ends has got. */
    public void serve(Path folder, Settings settings, LocalNode node) {
        LogServer server = new LogServer(folder, LogLimits.of(settings));
        node.reportStandings(server::standing);
        logs = server;
    }

    @Override
    public void close() {
        listener.close();
    }
}
