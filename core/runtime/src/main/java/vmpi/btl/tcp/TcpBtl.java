package vmpi.btl.tcp;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.agrona.CloseHelper;
import org.agrona.collections.ArrayUtil;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;
import vmpi.btl.Btl;
import vmpi.btl.BtlComponent;
import vmpi.btl.Fragment;
import vmpi.error.Surroundings;
import vmpi.jit.DontInline;
import vmpi.name.Directory;
import vmpi.net.Connection;
import vmpi.net.Link;
import vmpi.net.Network;
import vmpi.timer.AwakeTime;

/**
 * Keeps the connections to this rank's peers. It does not reconnect by itself: a failure is reported, and the route
 * stays closed until the name service tells both ends to reset it.
 */
final class TcpBtl implements Btl {
    /** With no more connections than this, reading each costs less than asking which are ready. */
    private static final int FEW = 2;

    private static final long LOOK_UP_AGAIN_NS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final long PAUSE_NS = TimeUnit.MICROSECONDS.toNanos(100);

    private final BtlComponent.Context context;
    private final Directory directory;
    private final Network network;
    private final Switchboard switchboard;
    private final Selector selector;

    private final Int2ObjectHashMap<Line> lines = new Int2ObjectHashMap<>();
    private volatile FrameStream[] streams = {};
    private Line[] open = {};
    private boolean closing;
    private final Flusher flusher = new Flusher(() -> streams);

    /** This rank's side of a route. */
    private static final class Line {
        final Route route;

        @Nullable
        FrameStream stream;

        boolean ready;
        boolean failed;
        /** The peer has finished with MPI. */
        boolean left;

        long lookUpAtNs = System.nanoTime();

        Line(Route route) {
            this.route = route;
        }
    }

    TcpBtl(BtlComponent.Context context, Network network) {
        this.context = context;
        this.directory = context.directory();
        this.network = network;
        this.switchboard = new Switchboard(context.self(), context.incarnation(), network);
        try {
            this.selector = Selector.open();
        } catch (IOException e) {
            throw Surroundings.fault("cannot wait for TCP connections", e);
        }
    }

    @Override
    public boolean reaches(int peer) {
        return peer != context.self();
    }

    @Override
    public boolean send(int peer, Fragment fragment) {
        Line line = line(peer);
        if (line.left) {
            return true;
        }
        try {
            FrameStream stream = line.stream == null ? connect(line) : line.stream;
            boolean taken = stream != null && !line.failed && stream.write(fragment);
            if (taken && requireNonNull(stream).isUnflushed()) {
                flusher.wake();
            }
            return taken;
        } catch (IOException e) {
            fail(line, e);
            return false;
        }
    }

    @Override
    public int pieceBytes(int usual) {
        return FrameStream.PIECE_BYTES;
    }

    @Override
    @DontInline
    public int poll(Receiver receiver) {
        if (!switchboard.accepted().isEmpty()) {
            pickUp();
        }
        Line[] polled = open;
        if (polled.length > FEW) {
            select();
        }
        int fragments = 0;
        for (Line line : polled) {
            FrameStream stream = line.stream;
            if (stream != null && hasFrame(line, stream, receiver, line.ready || polled.length <= FEW)) {
                receiver.onFragment(line.route.peer(), stream.take());
                fragments++;
            }
        }
        return fragments;
    }

    @Override
    public void reset(int peer, int incarnation) {
        Line old = lines.put(peer, new Line(new Route(peer, incarnation, directory.breaks(peer))));
        if (old != null) {
            disconnect(old);
        }
    }

    @Override
    public boolean isFlushed() {
        return Arrays.stream(streams).noneMatch(FrameStream::isUnflushed);
    }

    /** Closing a socket with bytes unread would destroy what is still on its way, so this waits for each peer's end. */
    @Override
    public void close() {
        closing = true;
        for (AwakeTime waited = new AwakeTime(System.nanoTime());
                open.length > 0
                        && waited.elapsedNs(System.nanoTime())
                                < switchboard.patience().toNanos();
                LockSupport.parkNanos(PAUSE_NS)) {
            Arrays.stream(open).forEach(this::finish);
            poll((peer, unwanted) -> {});
        }
        Arrays.stream(open).forEach(this::disconnect);
        CloseHelper.quietCloseAll(switchboard, flusher, selector);
    }

    private void finish(Line line) {
        FrameStream stream = requireNonNull(line.stream);
        try {
            if (isStale(line)) {
                disconnect(line);
            } else {
                stream.leave();
            }
        } catch (IOException gone) {
            disconnect(line);
        }
    }

    private Line line(int peer) {
        Line line = lines.get(peer);
        if (line == null) {
            line = new Line(new Route(peer, 0, 0));
            lines.put(peer, line);
        }
        return line;
    }

    /** Null if the peer does not listen yet; it is then a replacement, which reads its first messages from the log. */
    private @Nullable FrameStream connect(Line line) throws IOException {
        pickUp();
        if (line.stream != null || line.failed || System.nanoTime() - line.lookUpAtNs < 0) {
            return line.stream;
        }
        String address = network.lookUp(line.route.peer(), line.route.incarnation());
        if (address.isEmpty()) {
            line.lookUpAtNs = System.nanoTime() + LOOK_UP_AGAIN_NS;
            return null;
        }
        Link link = switchboard.call(line.route, address, () -> isStale(line));
        for (AwakeTime waited = new AwakeTime(System.nanoTime()); link == null; LockSupport.parkNanos(PAUSE_NS)) {
            if (isStale(line)
                    || waited.elapsedNs(System.nanoTime())
                            > switchboard.patience().toNanos()) {
                throw new SocketTimeoutException("its call has not come");
            }
            link = switchboard.accepted().remove(line.route);
        }
        return adopt(line, link);
    }

    /** A connection from an incarnation or reconnection that has not been announced yet waits until it has. */
    private void pickUp() {
        switchboard.accepted().entrySet().removeIf(entry -> {
            Route route = entry.getKey();
            Line line = line(route.peer());
            try {
                if (route.equals(line.route) && !line.failed) {
                    adopt(line, entry.getValue());
                    return true;
                }
            } catch (IOException e) {
                fail(line, e);
            }
            boolean ahead = route.incarnation() > line.route.incarnation()
                    || (route.incarnation() == line.route.incarnation() && route.breaks() > line.route.breaks());
            if (!ahead) {
                CloseHelper.quietClose(entry.getValue());
            }
            return !ahead;
        });
    }

    private FrameStream adopt(Line line, Link link) throws IOException {
        FrameStream stream = new FrameStream(link, context.pool());
        link.channel().register(selector, SelectionKey.OP_READ, line);
        line.stream = stream;
        open = ArrayUtil.add(open, line);
        streams = ArrayUtil.add(streams, stream);
        return stream;
    }

    private void select() {
        try {
            selector.selectNow(key -> ((Line) key.attachment()).ready = true);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean hasFrame(Line line, FrameStream stream, Receiver receiver, boolean mayHaveBytes) {
        try {
            if (stream.isUnflushed() && !line.failed) {
                flush(line, stream);
            }
            if (!stream.hasFrame() && (mayHaveBytes || stream.holdsBytes())) {
                line.ready = false;
                stream.fill(receiver, line.route.peer());
            }
            return stream.hasFrame();
        } catch (IOException e) {
            line.left = stream.hasLeft();
            fail(line, e);
            disconnect(line);
            return false;
        }
    }

    private void flush(Line line, FrameStream stream) {
        try {
            stream.flush();
        } catch (IOException e) {
            fail(line, e);
        }
    }

    /** What the peer has sent can still be read. */
    private void fail(Line line, IOException cause) {
        if (!line.failed && !line.left && !closing) {
            line.failed = true;
            network.broken(line.route.peer(), line.route.incarnation(), line.route.breaks(), Connection.reason(cause));
        }
    }

    private void disconnect(Line line) {
        FrameStream stream = line.stream;
        if (stream != null) {
            open = ArrayUtil.remove(open, line);
            streams = ArrayUtil.remove(streams, stream);
            line.stream = null;
            stream.close();
        }
    }

    private boolean isStale(Line line) {
        int peer = line.route.peer();
        return directory.incarnation(peer) != line.route.incarnation() || directory.breaks(peer) != line.route.breaks();
    }
}
