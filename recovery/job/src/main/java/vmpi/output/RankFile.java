package vmpi.output;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import vmpi.error.Surroundings;
import vmpi.memory.UninterruptibleFiles;

/**
 * A file of its own for one stream of a rank. Each process has a position in it, and what it prints anew replaces all
 * from there on, so the file holds one execution. It is open only while it is written, since a job may have thousands.
 */
final class RankFile {
    private static final int BATCH_BYTES = 1 << 16;

    private final Path path;
    private final Consumer<IOException> onFailure;
    private final ByteArrayOutputStream unwritten = new ByteArrayOutputStream();
    /** What is to stay of the file; the unwritten bytes follow on that. */
    private long kept;

    private long position;
    private boolean midLine;
    private boolean changed = true;

    /** Takes over what the file holds. */
    RankFile(Path path, Consumer<IOException> onFailure) {
        this.path = path;
        this.onFailure = onFailure;
        this.kept = path.toFile().length();
    }

    /** The position, for a checkpoint. The start is 0. */
    long mark() {
        return position << 1 | (midLine ? 1 : 0);
    }

    void moveTo(long mark) {
        position = mark >> 1;
        midLine = (mark & 1) != 0;
    }

    void moveToEnd() {
        position = size();
    }

    /** Text that is {@code repeated} is written only if the file lacks it, as after {@code mpirun} was killed. */
    void add(byte[] prefix, byte[] bytes, int from, int length, boolean repeated) {
        int prefixBytes = midLine ? 0 : prefix.length;
        if (!repeated || position + prefixBytes + length > size()) {
            cut();
            unwritten.write(prefix, 0, prefixBytes);
            unwritten.write(bytes, from, length);
            changed = true;
        }
        position += prefixBytes + length;
        midLine = bytes[from + length - 1] != '\n';
        if (unwritten.size() > BATCH_BYTES) {
            flush(false);
        }
    }

    /** Drops all behind the position. */
    void cut() {
        if (position != size()) {
            flush(false);
            position = Math.min(position, kept);
            kept = position;
            changed = true;
        }
    }

    /** With {@code force}, it returns once the file would survive a power cut. */
    void flush(boolean force) {
        if (changed || force) {
            try {
                write(force);
            } catch (IOException e) {
                onFailure.accept(new IOException(path + ": " + Surroundings.reason(e), e));
            }
            kept = size();
            unwritten.reset();
            changed = false;
        }
    }

    private void write(boolean force) throws IOException {
        if (kept == 0) {
            Files.createDirectories(path.toAbsolutePath().getParent());
        }
        try (FileChannel file = FileChannel.open(path, CREATE, WRITE)) {
            UninterruptibleFiles.write(file.truncate(kept), ByteBuffer.wrap(unwritten.toByteArray()), kept);
            if (force) {
                file.force(false);
            }
        }
    }

    private long size() {
        return kept + unwritten.size();
    }
}
