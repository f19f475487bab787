package vmpi.vprotocol.file;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import org.agrona.CloseHelper;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;
import vmpi.memory.UninterruptibleFiles;
import vmpi.vprotocol.store.Archive;
import vmpi.vprotocol.store.DamagedLogException;

/**
 * The plain file that holds a segment while Chronicle is loading: the format as 8 little-endian bytes, and then the
 * stream from the segment's start. For as long as it exists, the queue beside it is unfinished and is not read.
 */
final class StagedFile {
    private static final long FORMAT = 1;

    private final Segment segment;
    private final FileChannel file;

    private StagedFile(Segment segment, FileChannel file) {
        this.segment = segment;
        this.file = file;
    }

    static StagedFile create(Segment segment) throws IOException {
        Files.createDirectories(segment.folder());
        StagedFile staged =
                new StagedFile(segment, UninterruptibleFiles.open(segment.staged(), CREATE_NEW, READ, WRITE));
        UninterruptibleFiles.write(
                staged.file,
                ByteBuffer.allocate(Long.BYTES).order(LITTLE_ENDIAN).putLong(0, FORMAT),
                0);
        return staged;
    }

    /** Null if the segment is in its queue. */
    static @Nullable StagedFile open(Segment segment) throws IOException {
        StagedFile staged;
        try {
            staged = new StagedFile(segment, UninterruptibleFiles.open(segment.staged()));
        } catch (NoSuchFileException e) {
            return null;
        }
        ByteBuffer format = ByteBuffer.allocate(Long.BYTES).order(LITTLE_ENDIAN);
        staged.file.read(format, 0);
        if (format.getLong(0) != FORMAT) {
            staged.close();
            throw new DamagedLogException(
                    segment.staged() + " has format " + format.getLong(0) + ", and this vmpi reads format " + FORMAT);
        }
        return staged;
    }

    /** Moves a segment that a process has left staged into its queue. No process may be writing it. */
    static void settle(Segment segment) throws IOException {
        StagedFile staged = open(segment);
        if (staged == null) {
            return;
        }
        try {
            for (String unfinished : FileDisk.names(segment.folder())) {
                if (!segment.staged().endsWith(unfinished)) {
                    Files.delete(segment.folder().resolve(unfinished));
                }
            }
            SegmentWriter queue = new SegmentWriter(segment, staged.end() - segment.start());
            try {
                staged.copyTo(queue, segment.start(), staged.end());
                staged.giveWay();
            } finally {
                queue.close();
            }
        } finally {
            staged.close();
        }
    }

    /** The position in the stream at which it ends. */
    long end() throws IOException {
        return segment.start() + file.size() - Long.BYTES;
    }

    void write(long position, ByteBuffer bytes) throws IOException {
        UninterruptibleFiles.write(file, bytes, Long.BYTES + position - segment.start());
    }

    void read(long position, ByteBuffer into) throws IOException {
        UninterruptibleFiles.read(file, into, Long.BYTES + position - segment.start());
    }

    void copyTo(SegmentWriter queue, long from, long to) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocateDirect(Archive.MAX_BLOCK_BYTES);
        UnsafeBuffer block = new UnsafeBuffer(bytes);
        for (long position = from; position < to; position += bytes.limit()) {
            read(position, bytes.clear().limit((int) Math.min(bytes.capacity(), to - position)));
            queue.append(position, block, bytes.limit());
        }
    }

    /** Deletes the file, all of which is in the queue. A checkpoint may count on it, so the queue is forced first. */
    void giveWay() throws IOException {
        UninterruptibleFiles.force(segment.file());
        UninterruptibleFiles.force(segment.folder());
        Files.delete(segment.staged());
    }

    void close() {
        CloseHelper.quietClose(file);
    }
}
