package bench;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.Locale;

/** The limit of {@link Pt2pt}'s rows over TCP: two threads that poll one connection on loopback, with no MPI. */
public final class BareSocket {
    private static final int MIB = 1 << 20;
    private static final int WINDOW = 16;
    private static final int WARM_UP = 3;
    private static final int ROUNDS = 7;

    private final SocketChannel channel;
    private final boolean isFirst;
    private final ByteBuffer answer = ByteBuffer.allocateDirect(Long.BYTES);

    private BareSocket(SocketChannel channel, boolean isFirst) throws IOException {
        this.channel = channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        this.isFirst = isFirst;
        channel.configureBlocking(false);
    }

    public static void main(String[] args) throws IOException {
        try (ServerSocketChannel server =
                ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            new Thread(new BareSocket(SocketChannel.open(server.getLocalAddress()), false)::measure).start();
            new BareSocket(server.accept(), true).measure();
        }
    }

    private void measure() {
        try (channel) {
            double latency = microsPerStep(Long.BYTES, 1, 5000) / 2;
            double rate = WINDOW * MIB / microsPerStep(MIB, WINDOW, 4) / 1e3;
            if (isFirst) {
                System.out.printf(
                        Locale.ROOT,
                        "lat_8B_direct_us %.4f%nlat_8B_array_us %1$.4f%nbw_1MiB_direct_GBps %.4f%n",
                        latency,
                        rate);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** In a step the first thread sends a window of messages, and the second answers. */
    private double microsPerStep(int bytes, int window, int steps) throws IOException {
        ByteBuffer[] messages = new ByteBuffer[window];
        Arrays.setAll(messages, i -> ByteBuffer.allocateDirect(bytes));
        double[] rounds = new double[ROUNDS];
        for (int round = -WARM_UP; round < ROUNDS; round++) {
            long start = System.nanoTime();
            for (int step = 0; step < steps; step++) {
                for (ByteBuffer message : messages) move(message, isFirst);
                move(answer, !isFirst);
            }
            if (round >= 0) rounds[round] = (System.nanoTime() - start) / 1e3 / steps;
        }
        Arrays.sort(rounds);
        return rounds[ROUNDS / 2];
    }

    private void move(ByteBuffer buffer, boolean sends) throws IOException {
        for (buffer.clear(); buffer.hasRemaining(); ) {
            if ((sends ? channel.write(buffer) : channel.read(buffer)) < 0) throw new EOFException();
        }
    }
}
