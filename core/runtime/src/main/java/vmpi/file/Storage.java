package vmpi.file;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;

/**
 * The file itself, for use inside {@link FileActions}. It is opened on first use, since a replay may pass a file that has
 * long been deleted.
 */
final class Storage {
    private static final int CHUNK_BYTES = 256 << 10;

    /**
     * Is held while a file is locked, and while a channel to such a file is closed. The system's locks belong to a whole
     * process, so they keep no thread from another, and closing any channel to the file gives them up.
     */
    static final Object LOCKING = new Object();

    private final Path path;
    private final AccessMode mode;
    private @Nullable FileChannel channel;

    Storage(Path path, AccessMode mode) {
        this.path = path;
        this.mode = mode;
    }

    Path path() {
        return path;
    }

    void requireMissing() throws IOException {
        if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            throw new FileAlreadyExistsException(path.toString());
        }
    }

    /** Opens the file, or creates it if the mode says so, and returns its size. */
    long create() throws IOException {
        if (Files.isDirectory(path)) {
            throw new FileSystemException(path.toString(), null, "Is a directory");
        }
        if (mode.creates()) {
            FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE)
                    .close();
        }
        return size();
    }

    long size() throws IOException {
        return channel().size();
    }

    void grow(long size) throws IOException {
        if (size > size()) {
            writeFully(ByteBuffer.allocate(1), size - 1);
        }
    }

    void resize(long size) throws IOException {
        channel().truncate(size);
        grow(size);
    }

    void force() throws IOException {
        channel().force(false);
    }

    /** Fills {@code into} from a position in the view, and returns how many bytes there were before the end. */
    long read(View view, long position, Region into, boolean atomic) throws IOException {
        return transfer(view, position, into, false, atomic);
    }

    void write(View view, long position, Region data, boolean atomic) throws IOException {
        transfer(view, position, data, true, atomic);
    }

    void close() throws IOException {
        synchronized (LOCKING) {
            if (channel != null) {
                channel.close();
            }
        }
    }

    private long transfer(View view, long position, Region data, boolean writing, boolean atomic) throws IOException {
        if (!atomic) {
            return transfer(view, position, data, writing);
        }
        synchronized (LOCKING) {
            try (FileLock unused = channel().lock(0, Long.MAX_VALUE, !writing)) {
                return transfer(view, position, data, writing);
            }
        }
    }

    private long transfer(View view, long position, Region data, boolean writing) throws IOException {
        ByteBuffer chunk = ByteBuffer.allocate((int) Math.min(CHUNK_BYTES, data.length()));
        Region staged = Region.of(chunk);
        long done = 0;

        while (done < data.length()) {
            int length = (int) Math.min(
                    Math.min(chunk.capacity(), data.length() - done),
                    view.fileType().runFrom(position + done));
            long place = view.placeOf(position + done);
            chunk.clear().limit(length);
            if (writing) {
                data.copyTo(done, staged, 0, length);
                writeFully(chunk, place);
            } else if (channel().read(chunk, place) > 0) {
                staged.copyTo(0, data, done, chunk.position());
            } else {
                break;
            }
            done += chunk.position();
        }
        return done;
    }

    private void writeFully(ByteBuffer bytes, long place) throws IOException {
        while (bytes.hasRemaining()) {
            channel().write(bytes, place + bytes.position());
        }
    }

    private FileChannel channel() throws IOException {
        if (channel == null || !channel.isOpen()) {
            Set<StandardOpenOption> options = EnumSet.of(StandardOpenOption.READ, StandardOpenOption.WRITE);
            options.removeIf(option -> option == StandardOpenOption.READ ? !mode.reads() : !mode.writes());
            channel = FileChannel.open(path, options);
        }
        return channel;
    }
}
