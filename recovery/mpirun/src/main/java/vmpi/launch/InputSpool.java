package vmpi.launch;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import vmpi.error.Surroundings;
import vmpi.mca.Units;
import vmpi.memory.UninterruptibleFiles;

/**
 * The beginning of standard input, as far as the job's folder has room for it. Beside the file {@code stdin}, an empty
 * {@code stdin.end} says that this is all, and an empty {@code stdin.cut} that more has been read than was kept.
 */
final class InputSpool {
    private static final int CHUNK_BYTES = 32 << 10;

    private final FileChannel file;
    private final Path endMarker;
    private final Path cutMarker;
    private final long quotaBytes;
    private long length;

    InputSpool(Path folder, long quotaBytes) throws IOException {
        this.file = UninterruptibleFiles.open(folder.resolve(StandardInput.SPOOL), CREATE, READ, WRITE);
        this.endMarker = folder.resolve("stdin.end");
        this.cutMarker = folder.resolve("stdin.cut");
        this.quotaBytes = quotaBytes;
        this.length = file.size();
    }

    long length() {
        return length;
    }

    long quotaBytes() {
        return quotaBytes;
    }

    boolean hasEnded() {
        return Files.exists(endMarker);
    }

    boolean isCut() {
        return Files.exists(cutMarker);
    }

    /** Adds the bytes, or else cuts the spool here and returns why. It must then be given no more. */
    Optional<String> append(ByteBuffer bytes) throws IOException {
        String obstacle = "its quota is " + Units.bytes(quotaBytes);
        try {
            if (length + bytes.remaining() <= quotaBytes) {
                UninterruptibleFiles.write(file, bytes.duplicate(), length);
                length += bytes.remaining();
                return Optional.empty();
            }
        } catch (IOException e) {
            obstacle = Surroundings.reason(e);
            file.truncate(length);
        }
        Files.write(cutMarker, new byte[0]);
        return Optional.of(obstacle);
    }

    /** It holds the whole input. */
    void end() throws IOException {
        Files.write(endMarker, new byte[0]);
        Files.deleteIfExists(cutMarker);
    }

    void read(long position, ByteBuffer into) throws IOException {
        UninterruptibleFiles.read(file, into, position);
    }

    /** Reads as much from {@code input} as this holds, and returns whether that is the same. */
    boolean isRepeatedBy(ReadableByteChannel input) throws IOException {
        ByteBuffer given = ByteBuffer.allocate(CHUNK_BYTES);
        ByteBuffer kept = ByteBuffer.allocate(CHUNK_BYTES);
        for (long position = 0; position < length; position += given.limit()) {
            if (input.read(given.clear().limit((int) Math.min(CHUNK_BYTES, length - position))) < 0) {
                return false;
            }
            read(position, kept.clear().limit(given.position()));
            if (!given.flip().equals(kept.flip())) {
                return false;
            }
        }
        return true;
    }
}
