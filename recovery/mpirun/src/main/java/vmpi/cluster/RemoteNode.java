package vmpi.cluster;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import vmpi.coordinator.Event;
import vmpi.coordinator.Order;
import vmpi.net.Connection;
import vmpi.net.Link;
import vmpi.net.Secret;
import vmpi.node.DaemonLink;
import vmpi.node.HostNode;
import vmpi.timer.AwakeTime;
import vmpi.vprotocol.remote.Service;

/** Another host, through its daemon. */
final class RemoteNode implements HostNode {
    private static final int MOST_EVENTS = 256;
    private static final long PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(2);

    private final RemoteShell shell;
    private final DaemonLink<Event, Order> link;
    private final String address;
    private final Secret secret;
    private final Duration timeout;
    private final Queue<Event> deferred = new ArrayDeque<>();
    private final Map<Integer, Input> inputs = new HashMap<>();

    RemoteNode(RemoteShell shell, String address, Secret secret, Duration timeout, Selector selector)
            throws IOException {
        this.shell = shell;
        this.timeout = timeout;
        this.address = address;
        this.secret = secret;
        this.link = new DaemonLink<>(connect(), Event.class, selector);
    }

    /** Any thread may call it. */
    @Override
    public void order(Order order) {
        link.send(order);
        link.flush();
    }

    @Override
    public OutputStream input(int peer) {
        Input input = new Input(peer);
        inputs.put(peer, input);
        return input;
    }

    @Override
    public boolean poll(Consumer<Event> events, long nowNs) throws IOException {
        link.flush();
        int count = 0;
        for (Event event;
                count < MOST_EVENTS && (event = deferred.isEmpty() ? receive() : deferred.remove()) != null;
                count++) {
            if (event instanceof Event.InputTaken taken && inputs.containsKey(taken.peer())) {
                inputs.get(taken.peer()).room.release();
            } else if (event instanceof Event.Ended ended && inputs.containsKey(ended.peer())) {
                inputs.remove(ended.peer()).end();
            }
            events.accept(event);
        }
        return count > 0;
    }

    /** Waits for the answer to an order, and leaves the other events for {@link #poll}. */
    <E extends Event> E await(Class<E> answer) throws IOException {
        for (AwakeTime silence = new AwakeTime(System.nanoTime());
                silence.elapsedNs(System.nanoTime()) < timeout.toNanos();
                LockSupport.parkNanos(PAUSE_NS)) {
            link.flush();
            for (Event event; (event = receive()) != null; silence.restart(System.nanoTime())) {
                if (answer.isInstance(event)) {
                    return answer.cast(event);
                } else if (event instanceof Event.Failed failed) {
                    throw new IOException(failed.text().replaceFirst("\\.$", ""));
                }
                deferred.add(event);
            }
        }
        throw new IOException("it does not answer");
    }

    /** Returns whether the daemon closes its connection within a time-out. Its events are left for {@link #poll}. */
    boolean awaitClosing() {
        try {
            for (long startNs = System.nanoTime();
                    System.nanoTime() - startNs < timeout.toNanos();
                    LockSupport.parkNanos(PAUSE_NS)) {
                for (Event event; (event = receive()) != null; ) {
                    deferred.add(event);
                }
            }
            return false;
        } catch (IOException closed) {
            return true;
        }
    }

    /** Waits for a daemon that has been told to finish. */
    void awaitEnd(long deadlineNs) {
        shell.close(deadlineNs);
    }

    @Override
    public void close() {
        inputs.values().forEach(Input::end);
        link.close();
        shell.close(System.nanoTime());
    }

    /** Throws only if the daemon cannot be reached anew. */
    private @Nullable Event receive() throws IOException {
        try {
            return link.receive();
        } catch (IOException broken) {
            link.close();
            link.moveTo(connect());
            return null;
        }
    }

    private Link connect() throws IOException {
        Connection connection = Connection.open(address, secret, timeout, () -> false);
        try {
            connection.write(ByteBuffer.wrap(new byte[] {Service.CONTROL}));
        } catch (IOException e) {
            connection.close();
            throw e;
        }
        return connection.detach();
    }

    /** Sends a piece once the process has taken the one before. */
    private final class Input extends OutputStream {
        final Semaphore room = new Semaphore(1);
        private final int peer;
        private boolean ended;

        Input(int peer) {
            this.peer = peer;
        }

        @Override
        public void write(int value) throws IOException {
            send(new byte[] {(byte) value});
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            send(Arrays.copyOfRange(bytes, offset, offset + length));
        }

        @Override
        public void close() throws IOException {
            send(new byte[0]);
        }

        synchronized void end() {
            ended = true;
            room.release(2);
        }

        private void send(byte[] bytes) throws IOException {
            room.acquireUninterruptibly();
            synchronized (this) {
                if (ended) {
                    throw new IOException("the process has ended");
                }
                order(new Order.Input(peer, bytes));
            }
        }
    }
}
