package vmpi.btl.tcp;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import vmpi.error.Surroundings;
import vmpi.net.Connection;
import vmpi.net.Interfaces;
import vmpi.net.Network;
import vmpi.net.PortListener;

/**
 * Makes and accepts connections, one for each {@link Route}. When both ends connect at once, the lower peer's
 * connection is kept. The connecting end sends five 32-bit numbers: its peer and incarnation, the listener's, and the
 * number of reconnections. The answer is one byte.
 */
final class Switchboard implements AutoCloseable {
    private static final int HELLO_BYTES = 5 * Integer.BYTES;
    private static final byte ACCEPTED = 1;
    private static final byte USE_MINE = 0;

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
    private final Map<Route, SocketChannel> accepted = new ConcurrentHashMap<>();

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
    Map<Route, SocketChannel> accepted() {
        return accepted;
    }

    /**
     * Connects to a peer. Returns null if the peer is connecting at the same time, and its connection is the one to
     * keep.
     */
    @Nullable
    SocketChannel call(Route route, String address, BooleanSupplier pointless) throws IOException {
        if (callers.putIfAbsent(route, Caller.WE) != null) {
            return null;
        }
        Connection connection = Connection.open(address, network.secret(), patience, pointless);
        try {
            connection.write(ByteBuffer.allocate(HELLO_BYTES)
                    .putInt(self)
                    .putInt(incarnation)
                    .putInt(route.peer())
                    .putInt(route.incarnation())
                    .putInt(route.breaks())
                    .flip());
            if (connection.read(1).get() == ACCEPTED) {
                return connection.detach();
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
        ByteBuffer hello = connection.read(HELLO_BYTES);
        int peer = hello.getInt();
        int theirIncarnation = hello.getInt();
        if (hello.getInt() != self || hello.getInt() != incarnation) {
            throw new IOException("a call for another process");
        }
        Route route = new Route(peer, theirIncarnation, hello.getInt());
        boolean wins = callers.putIfAbsent(route, Caller.THEY) == null || peer < self;
        connection.write(ByteBuffer.wrap(new byte[] {wins ? ACCEPTED : USE_MINE}));
        if (wins) {
            accepted.put(route, connection.detach());
        } else {
            connection.close();
        }
    }
}
