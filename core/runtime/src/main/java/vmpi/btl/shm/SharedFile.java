package vmpi.btl.shm;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.agrona.BufferUtil;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import vmpi.error.Surroundings;
import vmpi.memory.Region;
import vmpi.memory.UninterruptibleFiles;

/** A mapped file in shared memory. It is sparse: touching a page that the system cannot supply is a SIGBUS. */
final class SharedFile {
    static final int PAGE = 4096;

    private final Path path;
    private final FileChannel file;
    private final MappedByteBuffer mapping;
    private final long address;

    private SharedFile(Path path, FileChannel file, long bytes) throws IOException {
        this.path = path;
        this.file = file;
        this.mapping = file.map(FileChannel.MapMode.READ_WRITE, 0, bytes);
        this.address = Region.of(mapping).offset();
    }

    /**
     * Maps the first {@code bytes} of a file that others may be creating too. It backs the pages of the first {@code
     * headBytes} and the last one, by writing to their last words. Mapping alone might cut off what another has added.
     */
    static SharedFile create(Path path, int headBytes, int bytes) {
        FileChannel file = open(path);
        try {
            for (int end = PAGE; end <= headBytes; end += PAGE) {
                UninterruptibleFiles.allocate(file, end - Long.BYTES, Long.BYTES);
            }
            UninterruptibleFiles.allocate(file, bytes - Long.BYTES, Long.BYTES);
        } catch (IOException noSpace) {
            throw exhausted(path);
        }
        return map(path, file, bytes);
    }

    /** Lengthens a file as {@link #create} would, and returns whether the system has let it. */
    static boolean mayReach(Path path, int bytes) {
        try (FileChannel file = open(path)) {
            UninterruptibleFiles.allocate(file, bytes - Long.BYTES, Long.BYTES);
            return true;
        } catch (IOException refused) {
            return false;
        }
    }

    /** Maps the whole of another process's file; null if that does not exist. */
    static @Nullable SharedFile find(Path path) {
        try {
            return path.toFile().exists() ? map(path, UninterruptibleFiles.open(path, READ, WRITE), 0) : null;
        } catch (NoSuchFileException justRemoved) {
            return null;
        } catch (IOException e) {
            throw Surroundings.fault("cannot open shared memory at " + path, e);
        }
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

    RuntimeException exhausted() {
        return exhausted(path);
    }

    /** What is mapped stays so. */
    void closeDescriptor() {
        CloseHelper.quietClose(file);
    }

    void close() {
        BufferUtil.free(mapping);
        closeDescriptor();
    }

    private static RuntimeException exhausted(Path path) {
        return Surroundings.fault("no shared memory is left for " + path + "; enlarge that file system", null);
    }

    private static FileChannel open(Path path) {
        try {
            return UninterruptibleFiles.open(path, CREATE, READ, WRITE);
        } catch (IOException e) {
            throw Surroundings.fault("cannot open shared memory at " + path, e);
        }
    }

    private static SharedFile map(Path path, FileChannel file, int bytes) {
        try {
            return new SharedFile(path, file, bytes == 0 ? file.size() : bytes);
        } catch (IOException e) {
            throw Surroundings.fault("cannot map shared memory at " + path, e);
        }
    }
}
