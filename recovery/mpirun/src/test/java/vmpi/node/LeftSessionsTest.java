package vmpi.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import vmpi.control.ControlLink;

class LeftSessionsTest {
    @TempDir
    Path memory;

    @Test
    void onlyTheFolderOfADeadJobIsRemoved() throws IOException {
        Path own = Files.createDirectory(memory.resolve("vmpi-session-own"));
        Files.createDirectory(memory.resolve("vmpi-session-starting"));
        listenIn("vmpi-session-dead").close();
        listenIn("another-program").close();
        ServerSocketChannel running = listenIn("vmpi-session-running");
        try (running) {
            LeftSessions.removeBeside(own, Files.getOwner(own));
        }

        assertThat(memory.toFile().list())
                .containsExactlyInAnyOrder(
                        "vmpi-session-own", "vmpi-session-starting", "vmpi-session-running", "another-program");
    }

    @Test
    void anotherUsersFolderStays() throws IOException {
        listenIn("vmpi-session-dead").close();

        LeftSessions.removeBeside(memory.resolve("vmpi-session-own"), () -> "another user");

        assertThat(memory.resolve("vmpi-session-dead/rank-0-0")).exists();
    }

    private ServerSocketChannel listenIn(String name) throws IOException {
        Path folder = Files.createDirectory(memory.resolve(name));
        Files.writeString(folder.resolve("rank-0-0"), "rings");
        Path socket = folder.resolve(ControlLink.SOCKET);
        ServerSocketChannel server =
                ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(socket));
        assertThat(socket.toFile().setLastModified(0)).isTrue();
        return server;
    }
}
