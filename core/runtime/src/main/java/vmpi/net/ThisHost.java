package vmpi.net;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/** The host that this process runs on. */
public final class ThisHost {
    private static final Path KERNEL_HOST_NAME = Path.of("/proc/sys/kernel/hostname");

    private static final String NAME = findName();

    private ThisHost() {}

    public static String name() {
        return NAME;
    }

    /** The kernel is asked first, because the resolver can take seconds. */
    private static String findName() {
        try {
            return Files.isReadable(KERNEL_HOST_NAME)
                    ? Files.readString(KERNEL_HOST_NAME).strip()
                    : InetAddress.getLocalHost().getHostName();
        } catch (IOException e) {
            return "localhost";
        }
    }
}
