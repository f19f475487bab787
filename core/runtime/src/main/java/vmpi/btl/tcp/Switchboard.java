package vmpi.btl.tcp;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import vmpi.error.Surroundings;
import vmpi.net.Connection;
import vmpi.net.Interfaces;
import vmpi.net.Link;
import vmpi.net.Network;
import vmpi.net.PortListener;

/**
 * Makes and accepts connections, one for each {@link Route}. When both ends connect at once, the lower peer's
 * connection is kept. The connecting end sends five 32-bit numbers: its peer and incarnation, the listener's, and the
 * number of reconnections. The answer is one byte, which also says whether what follows is sealed. Within one host nothing is.
 */
final class Switchboard implements AutoCloseable {
    private static final int HELLO_BYTES = 5 * Integer.BYTES;
    private static final byte USE_MINE = 0;
    private static final byte SEALED = 1;
    private static final byte UNSEALED = 2;

    private enum Caller {
        WE,
        THEY
    }

    private final int self;
    private final int incarnation;
    private final Network network;
    private final Duration patience;
    private final PortListener listener;
    private final Map<Route, Caller> callers = new ConcurrentHashMap<>();
    private final Map<Route, Link> accepted = new ConcurrentHashMap<>();

    Switchboard(int self, int incarnation, Network network) {
        this.self = self;
        this.incarnation = incarnation;
        this.network = network;
        this.patience = network.settings().get(Network.TIMEOUT).multipliedBy(2);
        try {
            listener = new PortListener(
                    Interfaces.select(network.settings(), network.spansHosts()), network.secret(), this::accept);
        } catch (IOException e) {
            throw Surroundings.fault("cannot listen for TCP connections", e);
        }
        network.publish(listener.address());
    }

    /** The connections that peers have made, and that nobody has taken out of this map yet. */
    Map<Route, Link> accepted() {
        return accepted;
    }

    /**
     * Connects to a peer. Returns null if the peer is connecting at the same time, and its connection is the one to
     * keep.
     */
    @Nullable
    Link call(Route route, String address, BooleanSupplier pointless) throws IOException {
        if (callers.putIfAbsent(route, Caller.WE) != null) {
            return null;
        }
        Connection connection = Connection.open(address, network.secret(), patience, pointless);
        try {
            unsealWithinHost(connection);
            connection.write(ByteBuffer.allocate(HELLO_BYTES)
                    .putInt(self)
                    .putInt(incarnation)
                    .putInt(route.peer())
                    .putInt(route.incarnation())
                    .putInt(route.breaks())
                    .flip());
            byte answer = connection.read(1).get();
            if (answer != USE_MINE) {
                return detach(connection, answer);
            }
            connection.close();
            return null;
        } catch (IOException e) {
            connection.close();
            throw e;
        }
    }

    Duration patience() {
        return patience;
    }

    @Override
    public void close() {
        listener.close();
        CloseHelper.quietCloseAll(accepted.values());
    }

    private void accept(Connection connection) throws IOException {
        unsealWithinHost(connection);
        ByteBuffer hello = connection.read(HELLO_BYTES);
        int peer = hello.getInt();
        int theirIncarnation = hello.getInt();
        if (hello.getInt() != self || hello.getInt() != incarnation) {
            throw new IOException("a call for another process");
        }
        Route route = new Route(peer, theirIncarnation, hello.getInt());
        boolean wins = callers.putIfAbsent(route, Caller.THEY) == null || peer < self;
        byte answer =
                !wins ? USE_MINE : network.settings().get(Network.ENCRYPT) && network.spansHosts() ? SEALED : UNSEALED;
        connection.write(ByteBuffer.wrap(new byte[] {answer}));
        if (wins) {
            accepted.put(route, detach(connection, answer));
        } else {
            connection.close();
        }
    }

    private void unsealWithinHost(Connection connection) {
        if (!network.spansHosts()) {
            connection.unseal();
        }
    }

    private static Link detach(Connection connection, byte answer) {
        if (answer == UNSEALED) {
            connection.unseal();
        }
        return connection.detach();
    }
}
