package vmpi.net;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import vmpi.timer.AwakeTime;

/**
 * A TCP connection for a thread that waits for it. Underneath it never blocks, so that an interrupt does not close it
 * and a wait can be given up. Any thread may close it.
 */
public final class Connection implements AutoCloseable {
    private static final long SLICE_MS = 50;
    private static final int MOST_TRIES = 8;
    private static final int BUFFER_BYTES = 64 << 10;
    private static final Duration FIRST_TRY = Duration.ofSeconds(1);

    private final SocketChannel channel;
    private Link link;

    /** The keys for sending and receiving, until the link uses them. */
    private @Nullable List<byte[]> keys;

    private final Selector selector = Selector.open();
    private final SelectionKey key;
    private final AwakeTime waited = new AwakeTime(0);
    private long patienceNs;
    private BooleanSupplier pointless = () -> false;
    private @Nullable DataInputStream in;
    private @Nullable DataOutputStream out;

    Connection(SocketChannel channel, Duration patience) throws IOException {
        this.channel = channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        this.key = channel.configureBlocking(false).register(selector, 0);
        this.patienceNs = patience.toNanos();
        this.link = Link.plain(channel);
    }

    /**
     * Connects to a {@link PortListener}, at the first of its addresses at which it proves the secret. What follows is sealed.
     *
     * @param patience how long the other end may stay silent, now and later
     * @param pointless ends any wait, now and later, once it is true
     */
    public static Connection open(String address, Secret secret, Duration patience, BooleanSupplier pointless)
            throws IOException {
        List<InetSocketAddress> candidates = Interfaces.candidates(address);
        IOException failure = new IOException("it has no address");
        // An address that swallows packets must not hold up the one after it for long.
        for (Duration limit : candidates.size() > 1 ? List.of(FIRST_TRY, patience) : List.of(patience)) {
            for (InetSocketAddress candidate : candidates) {
                try {
                    return open(candidate, limit, secret, patience, pointless);
                } catch (IOException e) {
                    failure = new IOException(candidate.getHostString() + ": " + reason(e), e);
                }
            }
        }
        throw failure;
    }

    /** A listener that is beset by strangers hangs up on one that is slow to answer, so that is tried again. */
    private static Connection open(
            InetSocketAddress address, Duration toConnect, Secret secret, Duration patience, BooleanSupplier pointless)
            throws IOException {
        for (int tries = 1; ; tries++) {
            Connection connection = new Connection(SocketChannel.open(), toConnect);
            boolean connected = false;
            try {
                connection.pointless = pointless;
                connection.connect(address);
                connected = true;
                connection.setPatience(patience);
                secret.introduce(connection);
                return connection;
            } catch (IOException e) {
                connection.close();
                if (!connected || e instanceof SocketTimeoutException || tries == MOST_TRIES) {
                    throw e;
                }
            }
        }
    }

    /** Seals all that follows. The ciphers take a while to load, so that waits until they are needed. */
    void useKeys(byte[] sending, byte[] receiving) {
        keys = List.of(sending, receiving);
    }

    /** What follows is not sealed. Both ends must call it at the same point, when each has read all that the other has sent. */
    public void unseal() {
        link = Link.plain(channel);
        keys = null;
    }

    private Link link() {
        if (keys != null) {
            link = new SealedLink(channel, new Seal(keys.get(0)), new Seal(keys.get(1)));
            keys = null;
        }
        return link;
    }

    public static String reason(IOException e) {
        return e.getMessage() == null ? "the connection was closed" : e.getMessage();
    }

    /** Zero waits for ever. */
    public void setPatience(Duration patience) {
        patienceNs = patience.toNanos();
    }

    /** Reads just so many bytes, with none ahead. It is not for use after {@link #in}. */
    public ByteBuffer read(int count) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(count);
        while (bytes.hasRemaining()) {
            readSome(bytes);
        }
        return bytes.flip();
    }

    public void write(ByteBuffer bytes) throws IOException {
        for (link().write(bytes); !link.flush() || bytes.hasRemaining(); link.write(bytes)) {
            await(SelectionKey.OP_WRITE);
        }
    }

    public DataInputStream in() {
        if (in == null) {
            in = new DataInputStream(new Input());
        }
        return in;
    }

    /** Buffered: flush it. */
    public DataOutputStream out() {
        if (out == null) {
            out = new DataOutputStream(new Output());
        }
        return out;
    }

    /** Hands over the link. */
    public Link detach() {
        CloseHelper.quietClose(selector);
        return link();
    }

    @Override
    public void close() {
        CloseHelper.quietCloseAll(channel, selector);
    }

    private void connect(InetSocketAddress address) throws IOException {
        for (boolean connected = channel.connect(address); !connected; connected = channel.finishConnect()) {
            await(SelectionKey.OP_CONNECT);
        }
    }

    private void readSome(ByteBuffer bytes) throws IOException {
        for (int count; (count = link().read(bytes)) <= 0; await(SelectionKey.OP_READ)) {
            if (count < 0) {
                throw new EOFException();
            }
        }
    }

    private void await(int operation) throws IOException {
        waited.restart(System.nanoTime());
        boolean interrupted = Thread.interrupted();
        try {
            key.interestOps(operation);
            while (selector.select(ready -> {}, SLICE_MS) == 0) {
                interrupted |= Thread.interrupted();
                if (pointless.getAsBoolean() || (patienceNs > 0 && waited.elapsedNs(System.nanoTime()) > patienceNs)) {
                    throw new SocketTimeoutException("it does not answer");
                }
            }
        } catch (ClosedSelectorException | CancelledKeyException e) {
            throw new ClosedChannelException();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private final class Input extends InputStream {
        private final ByteBuffer buffer =
                ByteBuffer.allocateDirect(BUFFER_BYTES).limit(0);

        @Override
        public int read() throws IOException {
            return filled().get() & 0xFF;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            int count = length == 0 ? 0 : Math.min(length, filled().remaining());
            buffer.get(bytes, offset, count);
            return count;
        }

        private ByteBuffer filled() throws IOException {
            if (!buffer.hasRemaining()) {
                readSome(buffer.clear());
                buffer.flip();
            }
            return buffer;
        }
    }

    private final class Output extends OutputStream {
        private final ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);

        @Override
        public void write(int value) throws IOException {
            withRoom().put((byte) value);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            for (int done = 0, count; done < length; done += count) {
                count = Math.min(length - done, withRoom().remaining());
                buffer.put(bytes, offset + done, count);
            }
        }

        @Override
        public void flush() throws IOException {
            Connection.this.write(buffer.flip());
            buffer.clear();
        }

        private ByteBuffer withRoom() throws IOException {
            if (!buffer.hasRemaining()) {
                flush();
            }
            return buffer;
        }
    }
}
