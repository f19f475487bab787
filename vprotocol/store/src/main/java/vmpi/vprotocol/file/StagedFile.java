package vmpi.vprotocol.file;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import org.agrona.CloseHelper;
import org.agrona.collections.LongArrayList;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;
import vmpi.memory.UninterruptibleFiles;
import vmpi.vprotocol.store.Archive;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.DocumentHeader;

/**
 * The plain file that holds a segment until it is moved into Chronicle: the format, and then each document after its
 * length. It ends where a document does not follow on the one before, since it may have held an older segment.
 * Both numbers have 8 little-endian bytes. For as long as it exists, the queue beside it is unfinished and is not read.
 * An instance either writes the file or reads it.
 */
final class StagedFile {
    private static final long FORMAT = 2;

    private final Segment segment;
    private final FileChannel file;
    private final Overwriter writer;
    private final ByteBuffer frame =
            ByteBuffer.allocateDirect(Long.BYTES + DocumentHeader.BYTES).order(LITTLE_ENDIAN);
    private final Document document = new Document();

    /** Where the next document is written or read. */
    private long offset = Long.BYTES;

    /** The end in the journal of the documents before {@link #offset}, when reading. */
    private long passed;

    /** Of each document before {@link #offset}, when reading: its offset, and then its start in the journal. */
    private final LongArrayList behind = new LongArrayList();

    private StagedFile(Segment segment, FileChannel file) {
        this.segment = segment;
        this.file = file;
        this.writer = new Overwriter(file);
        this.passed = segment.start();
    }

    static StagedFile create(Segment segment, @Nullable SpareFiles spares) throws IOException {
        Files.createDirectories(segment.folder());
        if (spares != null) {
            spares.moveOneTo(segment.staged());
        }
        StagedFile staged = new StagedFile(segment, UninterruptibleFiles.open(segment.staged(), CREATE, WRITE));
        staged.writer.write(staged.frame.putLong(FORMAT).flip(), 0);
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
        long format = staged.numberAt(0);
        if (format != FORMAT) {
            staged.close();
            throw new DamagedLogException(
                    segment.staged() + " has format " + format + ", and this vmpi reads format " + FORMAT);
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
            QueueWriter queue = new QueueWriter(segment);
            try {
                staged.finishMove(queue);
            } finally {
                queue.close();
            }
        } finally {
            staged.close();
        }
    }

    void append(DocumentHeader header, ByteBuffer entries) throws IOException {
        long length = DocumentHeader.BYTES + (long) entries.remaining();
        writer.write(frame.clear().putLong(length).put(header.bytes()).flip(), entries, offset);
        offset += Long.BYTES + length;
    }

    /** How much of the file holds whole documents, when writing. */
    long written() {
        return offset;
    }

    /** As {@link QueueReader#read}, but returns 0 if the file does not hold {@code position}. */
    int read(long position, ByteBuffer into) throws IOException {
        while (!document.holds(position) && position < passed && !behind.isEmpty()) {
            passed = behind.removeAt(behind.size() - 1);
            offset = behind.removeAt(behind.size() - 1);
        }
        while (!document.holds(position)) {
            if (!loadNext()) {
                return 0;
            }
        }
        return document.read(file, position, into);
    }

    /** Copies the documents in the first {@code fileBytes} of the file that no earlier call has copied. */
    void copyTo(QueueWriter queue, long fileBytes) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocateDirect(Archive.MAX_DOCUMENT_BYTES);
        UnsafeBuffer entries = new UnsafeBuffer(bytes);
        while (offset < fileBytes && loadNext()) {
            entries.wrap(bytes, 0, document.read(file, document.start(), bytes.clear()));
            queue.append(document.header(), entries);
        }
    }

    /** Copies the rest, and deletes the file. A checkpoint may count on it, so the queue is forced first. */
    void finishMove(QueueWriter queue) throws IOException {
        copyTo(queue, Long.MAX_VALUE);
        UninterruptibleFiles.force(segment.file());
        UninterruptibleFiles.force(segment.folder());
        Files.delete(segment.staged());
    }

    void close() {
        CloseHelper.quietClose(file);
    }

    private boolean loadNext() throws IOException {
        long length = numberAt(offset);
        if (!document.load(file, offset + Long.BYTES, length) || document.start() != passed) {
            document.clear();
            return false;
        }
        behind.addLong(offset);
        behind.addLong(passed);
        offset += Long.BYTES + length;
        passed = document.end();
        return true;
    }

    /** 0 if the file ends before it. */
    private long numberAt(long at) throws IOException {
        return file.read(frame.clear().limit(Long.BYTES), at) == Long.BYTES ? frame.getLong(0) : 0;
    }
}
