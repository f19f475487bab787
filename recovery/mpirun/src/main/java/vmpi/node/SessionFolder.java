package vmpi.node;

import java.io.IOException;
import java.net.SocketException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.agrona.CloseHelper;
import vmpi.control.ControlLink;
import vmpi.control.Notice;
import vmpi.control.Report;
import vmpi.error.Surroundings;
import vmpi.memory.FileRemoval;
import vmpi.name.Directory;
import vmpi.net.Link;
import vmpi.os.Watchdog;

/** The private folder, in shared memory, of a running job's rings and of the socket at which its ranks report. */
final class SessionFolder implements AutoCloseable {
    private static final Path SHARED_MEMORY = Path.of("/dev/shm");
    static final String PREFIX = "vmpi-session-";
    private static final long CHECK_NS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Path path;
    private final UserPrincipal owner;
    private final Watchdog watchdog;
    private final Selector selector = Selector.open();
    private final RankMemories memories;
    private final List<ControlLink<Report, Notice>> awaitingHello = new ArrayList<>();
    private ServerSocketChannel server;
    private long checkedNs = System.nanoTime();

    SessionFolder() throws IOException {
        path = Files.isWritable(SHARED_MEMORY)
                ? Files.createTempDirectory(SHARED_MEMORY, PREFIX)
                : Files.createTempDirectory(PREFIX);
        owner = Files.getOwner(path);
        watchdog = new Watchdog(path);
        memories = new RankMemories(path);
        server = listen();
        // A temporary folder may be shared with other hosts, whose sockets do not answer here.
        if (path.startsWith(SHARED_MEMORY)) {
            LeftSessions.removeBeside(path, owner);
        }
    }

    Path path() {
        return path;
    }

    Selector selector() {
        return selector;
    }

    Watchdog watchdog() {
        return watchdog;
    }

    /** Call it before a process starts. */
    void prepareFor(int peer, int incarnation) throws IOException {
        putBackIfRemoved();
        memories.add(peer, incarnation);
    }

    /** Call it often. It puts back what a logout or a cleaner has removed. */
    void check(long nowNs) throws IOException {
        if (nowNs - checkedNs > CHECK_NS) {
            checkedNs = nowNs;
            try {
                if (!memories.areAllNamed()
                        || !path.resolve(ControlLink.SOCKET).toFile().exists()) {
                    putBack();
                }
            } catch (NoSuchFileException | SocketException stillBeingRemoved) {
                // The next check goes on.
            }
        }
    }

    /** Returns true when some link can be read, or false after {@code timeoutMs}; at once if that is 0. */
    boolean await(long timeoutMs) throws IOException {
        int ready = timeoutMs == 0 ? selector.selectNow() : selector.select(timeoutMs);
        selector.selectedKeys().clear();
        return ready > 0;
    }

    /** Hands over each new connection, once its {@code Hello} has arrived. */
    void accept(BiConsumer<Report.Hello, ControlLink<Report, Notice>> onHello) throws IOException {
        acceptWaiting();
        awaitingHello.removeIf(link -> receiveHello(link, onHello));
    }

    @Override
    public void close() {
        CloseHelper.quietCloseAll(server, selector, memories);
        watchdog.close();
        FileRemoval.deleteQuietly(path);
    }

    private void putBackIfRemoved() throws IOException {
        if (!path.resolve(ControlLink.SOCKET).toFile().exists()) {
            putBack();
        }
    }

    /** A new folder gets its name only when it is whole. The name was free meanwhile, so another user may have taken it. */
    private void putBack() throws IOException {
        if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            Path fresh = Files.createTempDirectory(path.getParent(), PREFIX);
            memories.link(fresh);
            Files.move(fresh, path);
        } else if (!Files.getOwner(path, LinkOption.NOFOLLOW_LINKS).equals(owner)) {
            throw Surroundings.fault(
                    "the job's shared memory has been removed, and another user has made " + path, null);
        }
        memories.link(path);
        if (!Files.exists(path.resolve(ControlLink.SOCKET))) {
            ServerSocketChannel fresh = listen();
            acceptWaiting();
            server.close();
            server = fresh;
        }
    }

    private ServerSocketChannel listen() throws IOException {
        ServerSocketChannel channel = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        channel.bind(UnixDomainSocketAddress.of(path.resolve(ControlLink.SOCKET)), Directory.MAX_PEERS);
        channel.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
        return channel;
    }

    private void acceptWaiting() throws IOException {
        for (SocketChannel channel; (channel = server.accept()) != null; ) {
            awaitingHello.add(new ControlLink<>(Link.plain(channel), Report.class, selector));
        }
    }

    private static boolean receiveHello(
            ControlLink<Report, Notice> link, BiConsumer<Report.Hello, ControlLink<Report, Notice>> onHello) {
        try {
            Report first = link.receive();
            if (first instanceof Report.Hello hello) {
                onHello.accept(hello, link);
            } else if (first != null) {
                link.close();
            }
            return first != null;
        } catch (IOException gone) {
            link.close();
            return true;
        }
    }
}
