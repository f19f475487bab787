package vmpi.node;

import java.io.File;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.agrona.CloseHelper;
import vmpi.control.ControlLink;
import vmpi.control.Notice;
import vmpi.control.Report;
import vmpi.memory.FileRemoval;
import vmpi.name.Directory;
import vmpi.os.Watchdog;

/** The private folder, in shared memory, of a running job's rings and of the socket at which its ranks report. */
final class SessionFolder implements AutoCloseable {
    private static final Path SHARED_MEMORY = Path.of("/dev/shm");
    private static final String PREFIX = "vmpi-session-";

    private final Path path;
    private final Watchdog watchdog;
    private final Selector selector = Selector.open();
    private final ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    private final List<ControlLink<Report, Notice>> awaitingHello = new ArrayList<>();

    SessionFolder() throws IOException {
        path = Files.isWritable(SHARED_MEMORY)
                ? Files.createTempDirectory(SHARED_MEMORY, PREFIX)
                : Files.createTempDirectory(PREFIX);
        watchdog = new Watchdog(path);
        server.bind(UnixDomainSocketAddress.of(path.resolve(ControlLink.SOCKET)), Directory.MAX_PEERS);
        server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
    }

    /** Removes the folder of a run whose watchdog was killed with it. */
    static void removeLeftover(String path) {
        File folder = new File(path);
        if (folder.getName().startsWith(PREFIX)) {
            FileRemoval.deleteQuietly(folder.toPath());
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

    /** Returns when some link can be read, or after {@code timeoutMs}; at once if that is 0. */
    void await(long timeoutMs) throws IOException {
        if (timeoutMs == 0) {
            selector.selectNow();
        } else {
            selector.select(timeoutMs);
        }
        selector.selectedKeys().clear();
    }

    /** Hands over each new connection, once its {@code Hello} has arrived. */
    void accept(BiConsumer<Report.Hello, ControlLink<Report, Notice>> onHello) throws IOException {
        for (SocketChannel channel; (channel = server.accept()) != null; ) {
            awaitingHello.add(new ControlLink<>(channel, Report.class, selector));
        }
        awaitingHello.removeIf(link -> receiveHello(link, onHello));
    }

    @Override
    public void close() {
        CloseHelper.quietCloseAll(server, selector);
        watchdog.close();
        FileRemoval.deleteQuietly(path);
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
