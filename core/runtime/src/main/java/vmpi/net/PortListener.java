package vmpi.net;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * Listens on ports of the system's choice. Until a caller has proved that it knows the secret, it costs one socket and no
 * thread, and nothing that it sends is parsed. Only a few such strangers are let in at a time. The others wait in the
 * system's backlog, where they cost no descriptor, and the oldest makes room for them once it has had time to answer.
 */
public final class PortListener implements AutoCloseable {
    /** Serves a connection, on a thread of its own. The connection is closed if it throws. */
    public interface Service {
        void serve(Connection connection) throws IOException;
    }

    private static final int MOST_STRANGERS = 32;
    private static final long TIME_TO_ANSWER_MS = 20;
    private static final int BACKLOG = 4096;

    private final Secret secret;
    private final Service service;
    private final Selector selector = Selector.open();
    private final List<SelectionKey> servers = new ArrayList<>();
    private final Set<SelectionKey> strangers = new LinkedHashSet<>();
    private final String address;
    private boolean paused;

    @SuppressWarnings("ArrayRecordComponent")
    private record Stranger(byte[] challenge, ByteBuffer response, long sinceNs) {}

    /** Listens at {@code addresses}, as {@link Interfaces#select} gives them. */
    public PortListener(List<InetAddress> addresses, Secret secret, Service service) throws IOException {
        this.secret = secret;
        this.service = service;
        List<InetSocketAddress> bound = new ArrayList<>();
        for (int i = 0; i < addresses.size(); i++) {
            ServerSocketChannel server = ServerSocketChannel.open();
            try {
                server.bind(new InetSocketAddress(addresses.get(i), 0), BACKLOG);
                servers.add(server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT));
                bound.add(
                        new InetSocketAddress(addresses.get(i), server.socket().getLocalPort()));
            } catch (IOException e) {
                // An IPv6 address may be listed before it can be used.
                server.close();
                if (bound.isEmpty() && i == addresses.size() - 1) {
                    selector.close();
                    throw e;
                }
            }
        }
        address = Interfaces.describe(bound);
        start(this::run);
    }

    /** What {@link Connection#open} takes. */
    public String address() {
        return address;
    }

    @Override
    public void close() {
        servers.forEach(server -> CloseHelper.quietClose(server.channel()));
        CloseHelper.quietClose(selector);
    }

    private void run() {
        try {
            while (true) {
                boolean waits = paused;
                paused = false;
                servers.forEach(server -> server.interestOps(waits ? 0 : SelectionKey.OP_ACCEPT));
                selector.select(this::attend, waits ? TIME_TO_ANSWER_MS / 4 : 0);
            }
        } catch (IOException | ClosedSelectorException | CancelledKeyException closed) {
            strangers.forEach(key -> CloseHelper.quietClose(key.channel()));
        }
    }

    private void attend(SelectionKey key) {
        try {
            if (key.attachment() instanceof Stranger stranger) {
                hear(key, stranger);
            } else if (makeRoom()) {
                challenge(((ServerSocketChannel) key.channel()).accept());
            } else {
                paused = true;
            }
        } catch (IOException e) {
            if (strangers.contains(key)) {
                drop(key);
            } else {
                paused = true;
            }
        }
    }

    private boolean makeRoom() {
        if (strangers.size() == MOST_STRANGERS) {
            SelectionKey oldest = strangers.iterator().next();
            if (System.nanoTime() - ((Stranger) oldest.attachment()).sinceNs()
                    < TimeUnit.MILLISECONDS.toNanos(TIME_TO_ANSWER_MS)) {
                return false;
            }
            drop(oldest);
        }
        return true;
    }

    private void challenge(@Nullable SocketChannel caller) throws IOException {
        if (caller != null) {
            Stranger stranger = new Stranger(
                    Secret.challenge(),
                    ByteBuffer.allocate(Secret.CHALLENGE_BYTES + Secret.PROOF_BYTES),
                    System.nanoTime());
            strangers.add(caller.configureBlocking(false).register(selector, SelectionKey.OP_READ, stranger));
            caller.write(ByteBuffer.wrap(stranger.challenge()));
        }
    }

    @SuppressWarnings("ByteBufferBackingArray")
    private void hear(SelectionKey key, Stranger stranger) throws IOException {
        SocketChannel caller = (SocketChannel) key.channel();
        if (caller.read(stranger.response()) < 0) {
            throw new EOFException();
        }
        if (!stranger.response().hasRemaining()) {
            Secret.Exchange exchange =
                    secret.check(stranger.challenge(), stranger.response().array());
            Connection connection = new Connection(caller, Duration.ZERO);
            strangers.remove(key);
            key.cancel();
            start(() -> serve(connection, exchange));
        }
    }

    private void serve(Connection connection, Secret.Exchange exchange) {
        try {
            exchange.answer(connection);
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
