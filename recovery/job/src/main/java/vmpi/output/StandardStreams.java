package vmpi.output;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Finds out where this process's standard output and error lead. */
public final class StandardStreams {
    private static final Path OUT = Path.of("/proc/self/fd/1");
    private static final Path ERR = Path.of("/proc/self/fd/2");
    private static final long RETRY_NS = TimeUnit.MILLISECONDS.toNanos(1);

    private StandardStreams() {}

    public static Console console() {
        FileChannel out = new FileOutputStream(FileDescriptor.out).getChannel();
        Outlet err = stream(new FileOutputStream(FileDescriptor.err).getChannel());
        try {
            if (Files.isRegularFile(OUT)) {
                OutputFile file =
                        new ChannelFile(out, OUT, Files.readSymbolicLink(OUT).toString());
                return new Console(file, err, Files.isSameFile(OUT, ERR));
            }
        } catch (IOException e) {
            // It is then never cut.
        }
        return new Console(stream(out), err, false);
    }

    /** Whoever shares a pipe or terminal may have made it non-blocking. */
    private static Outlet stream(FileChannel channel) {
        return (bytes, offset, length) -> {
            int count;
            while ((count = channel.write(ByteBuffer.wrap(bytes, offset, length))) == 0) {
                LockSupport.parkNanos(RETRY_NS);
            }
            return count;
        };
    }
}
