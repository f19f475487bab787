package vmpi.node;

import java.io.File;
import java.io.IOException;
import java.net.ConnectException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.Objects;
import vmpi.control.ControlLink;
import vmpi.memory.FileRemoval;

/**
 * Removes the shared memory of this user's jobs whose watchdog was killed with them, as Slurm does when a step's task dies. Nobody
 * listens at the socket of such a job. One that is stopped still does, and so does one in another network namespace.
 */
final class LeftSessions {
    /** A new socket exists for a moment before it listens. */
    private static final long LEAST_AGE_MS = 2000;

    private LeftSessions() {}

    static void removeBeside(Path own, UserPrincipal user) {
        File parent = own.toFile().getParentFile();
        for (String name : Objects.requireNonNullElse(parent.list(), new String[0])) {
            if (name.startsWith(SessionFolder.PREFIX)
                    && !own.endsWith(name)
                    && isLeft(own.resolveSibling(name), user)) {
                FileRemoval.deleteQuietly(own.resolveSibling(name));
            }
        }
    }

    private static boolean isLeft(Path folder, UserPrincipal user) {
        Path socket = folder.resolve(ControlLink.SOCKET);
        try (SocketChannel probe = SocketChannel.open(StandardProtocolFamily.UNIX)) {
            if (Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS).equals(user)
                    && System.currentTimeMillis()
                                    - Files.getLastModifiedTime(socket).toMillis()
                            > LEAST_AGE_MS) {
                probe.configureBlocking(false);
                probe.connect(UnixDomainSocketAddress.of(socket));
            }
            return false;
        } catch (IOException e) {
            // One without a socket may be starting.
            return e instanceof ConnectException;
        }
    }
}
