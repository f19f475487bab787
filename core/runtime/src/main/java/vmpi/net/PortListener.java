package vmpi.net;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * Listens on a port of the system's choice. Until a caller has proved that it knows the secret, it costs one socket and
 * no thread, and nothing that it sends is parsed. If there are too many such callers, the oldest are dropped.
 */
public final class PortListener implements AutoCloseable {
    /** Serves a connection, on a thread of its own. The connection is closed if it throws. */
    public interface Service {
        void serve(Connection connection) throws IOException;
    }

    private static final int MOST_STRANGERS = 512;
    private static final int BACKLOG = 4096;

    private final Secret secret;
    private final Service service;
    private final Selector selector = Selector.open();
    private final ServerSocketChannel server = ServerSocketChannel.open();
    private final Set<SelectionKey> strangers = new LinkedHashSet<>();
    private final String address;

    @SuppressWarnings("ArrayRecordComponent")
    private record Stranger(byte[] challenge, ByteBuffer response) {}

    /** Listens at {@code addresses}, as {@link Interfaces#select} gives them. */
    public PortListener(List<InetAddress> addresses, Secret secret, Service service) throws IOException {
        this.secret = secret;
        this.service = service;
        server.bind(addresses.size() == 1 ? new InetSocketAddress(addresses.get(0), 0) : null, BACKLOG);
        server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
        address = Interfaces.describe(addresses, server.socket().getLocalPort());
        start(this::run);
    }

    /** What {@link Connection#open} takes. */
    public String address() {
        return address;
    }

    @Override
    public void close() {
        CloseHelper.quietCloseAll(server, selector);
    }

    private void run() {
        try {
            while (true) {
                selector.select(this::attend);
            }
        } catch (IOException | ClosedSelectorException closed) {
            strangers.forEach(key -> CloseHelper.quietClose(key.channel()));
        }
    }

    private void attend(SelectionKey key) {
        try {
            if (key.attachment() instanceof Stranger stranger) {
                hear(key, stranger);
            } else {
                challenge(server.accept());
            }
        } catch (IOException e) {
            if (strangers.contains(key)) {
                drop(key);
            }
        }
    }

    private void challenge(@Nullable SocketChannel caller) throws IOException {
        if (caller == null) {
            return;
        }
        if (strangers.size() == MOST_STRANGERS) {
            drop(strangers.iterator().next());
        }
        Stranger stranger =
                new Stranger(Secret.challenge(), ByteBuffer.allocate(Secret.CHALLENGE_BYTES + Secret.PROOF_BYTES));
        strangers.add(caller.configureBlocking(false).register(selector, SelectionKey.OP_READ, stranger));
        caller.write(ByteBuffer.wrap(stranger.challenge()));
    }

    @SuppressWarnings("ByteBufferBackingArray")
    private void hear(SelectionKey key, Stranger stranger) throws IOException {
        SocketChannel caller = (SocketChannel) key.channel();
        if (caller.read(stranger.response()) < 0) {
            throw new EOFException();
        }
        if (!stranger.response().hasRemaining()) {
            byte[] proof =
                    secret.answer(stranger.challenge(), stranger.response().array());
            if (proof == null) {
                throw new IOException("a wrong secret");
            }
            Connection connection = new Connection(caller, Duration.ZERO);
            strangers.remove(key);
            key.cancel();
            start(() -> serve(connection, proof));
        }
    }

    private void serve(Connection connection, byte[] proof) {
        try {
            connection.write(ByteBuffer.wrap(proof));
            service.serve(connection);
        } catch (IOException gone) {
            connection.close();
        }
    }

    private void drop(SelectionKey key) {
        strangers.remove(key);
        CloseHelper.quietClose(key.channel());
    }

    private static void start(Runnable work) {
        // It must not count as one of the program's threads, whose ids depend on the order in which threads are
        // created.
        Thread thread = new Thread(null, work, "vmpi-listener", 0, false);
        thread.setDaemon(true);
        thread.start();
    }
}
