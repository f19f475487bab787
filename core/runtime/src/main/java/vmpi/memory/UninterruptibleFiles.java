package vmpi.memory;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import vmpi.jit.DontInline;

/** Opens files for use on the program's threads, where an ordinary channel would close itself at an interrupt. */
public final class UninterruptibleFiles {
    private static final byte[] ZEROS = new byte[64 << 10];

    static {
        JdkAccess.open();
    }

    private UninterruptibleFiles() {}

    public static FileChannel open(Path path, OpenOption... options) throws IOException {
        FileChannel channel = FileChannel.open(path, options);
        if (!path.getFileSystem().equals(FileSystems.getDefault())) {
            // Tests and the simulator have their files in memory.
            return channel;
        }
        try {
            channel.getClass().getMethod("setUninterruptible").invoke(channel);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        return channel;
    }

    /** Writes all that remains of {@code bytes}. */
    @DontInline
    public static void write(FileChannel channel, ByteBuffer bytes, long position) throws IOException {
        for (long at = position; bytes.hasRemaining(); ) {
            at += channel.write(bytes, at);
        }
    }

    /** Fills what remains of {@code bytes}, and throws {@link EOFException} if the file is too short for that. */
    @DontInline
    public static void read(FileChannel channel, ByteBuffer bytes, long position) throws IOException {
        for (long at = position; bytes.hasRemaining(); ) {
            int count = channel.read(bytes, at);
            if (count < 0) {
                throw new EOFException("it ends at byte " + channel.size());
            }
            at += count;
        }
    }

    /** The entries of a folder; none if it does not exist. One that cannot be listed is never taken for empty. */
    public static List<String> names(Path folder) throws IOException {
        String[] names = folder.toFile().list();
        if (names != null) {
            return List.of(names);
        }
        // Only this slower way tells what is wrong.
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.map(entry -> entry.getFileName().toString()).toList();
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    /** Allocates storage for a range of a file. Touching a mapped page that the system cannot supply is a SIGBUS. */
    public static void allocate(FileChannel channel, long position, long length) throws IOException {
        for (long done = 0; done < length; done += ZEROS.length) {
            write(channel, ByteBuffer.wrap(ZEROS, 0, (int) Math.min(ZEROS.length, length - done)), position + done);
        }
    }

    /** Returns once a file's contents, or a folder's entries, would survive a power cut. */
    public static void force(Path path) throws IOException {
        try (FileChannel channel = open(path)) {
            channel.force(true);
        }
    }
}
