package vmpi.btl.shm;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.agrona.BufferUtil;
import vmpi.error.Surroundings;
import vmpi.memory.Region;
import vmpi.memory.UninterruptibleFiles;

/** A mapped file in shared memory. It is sparse: touching a page that the system cannot supply is a SIGBUS. */
final class SharedFile {
    private final Path path;
    private final FileChannel file;
    private final MappedByteBuffer mapping;
    private final long address;

    /** Maps a file, which is created if it is missing, at {@code size} bytes or at its own size if that is larger. */
    SharedFile(Path path, int size) {
        this.path = path;
        try {
            file = UninterruptibleFiles.open(path, CREATE, READ, WRITE);
            mapping = file.map(FileChannel.MapMode.READ_WRITE, 0, Math.max(size, file.size()));
        } catch (IOException e) {
            throw Surroundings.fault("cannot map shared memory at " + path, e);
        }
        address = Region.of(mapping).offset();
    }

    Region memory() {
        return Region.of(mapping);
    }

    long address() {
        return address;
    }

    /** Backs pages that nobody uses yet with memory. Returns false if there is none. */
    boolean allocate(int offset, int length) {
        try {
            UninterruptibleFiles.allocate(file, offset, length);
            return true;
        } catch (IOException noSpace) {
            return false;
        }
    }

    /** How much more shared memory the system can supply. */
    long spareBytes() {
        return path.resolveSibling(".").toFile().getUsableSpace();
    }

    RuntimeException exhausted() {
        return Surroundings.fault("no shared memory is left for " + path + "; enlarge that file system", null);
    }

    void close() {
        BufferUtil.free(mapping);
        try {
            file.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
