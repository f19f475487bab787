package vmpi.output;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import vmpi.mca.Settings;

/** Finds out where this process's standard output and error lead. */
public final class StandardStreams {
    private static final Path OUT = Path.of("/proc/self/fd/1");
    private static final Path ERR = Path.of("/proc/self/fd/2");
    private static final long RETRY_NS = TimeUnit.MILLISECONDS.toNanos(1);

    private StandardStreams() {}

    public static Console console() {
        return console(Settings.DEFAULTS, 0);
    }

    /** The console of a job, as its {@link OutputSettings} ask. */
    public static Console console(Settings settings, int ranks) {
        boolean hasFiles = OutputSettings.hasFiles(settings);
        Console console = open(!hasFiles || settings.get(OutputSettings.COPY), settings.get(OutputSettings.MERGE));
        if (settings.get(OutputSettings.TIMESTAMP)) {
            console.showTimes(() -> LocalDateTime.now(ZoneId.systemDefault()));
        }
        if (hasFiles) {
            console.writeTo((rank, channel) -> Optional.of(OutputSettings.fileOf(settings, rank, ranks, channel)));
        }
        return console;
    }

    private static Console open(boolean showsRanks, boolean merges) {
        FileChannel channel = new FileOutputStream(FileDescriptor.out).getChannel();
        Outlet err = stream(new FileOutputStream(FileDescriptor.err).getChannel());
        if (!showsRanks) {
            Outlet nowhere = (bytes, offset, length) -> length;
            return new Console(nowhere, nowhere, false, err);
        }
        Outlet out = stream(channel);
        boolean shared = false;
        try {
            if (Files.isRegularFile(OUT)) {
                shared = Files.isSameFile(OUT, ERR);
                out = new ChannelFile(channel, OUT, Files.readSymbolicLink(OUT).toString());
            }
        } catch (IOException e) {
            // It is then never cut.
        }
        return merges && !shared ? new Console(out, stream(channel), true, err) : new Console(out, err, shared);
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
