package vmpi.vprotocol.file;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.wire.DocumentContext;
import org.agrona.CloseHelper;
import org.agrona.DirectBuffer;
import vmpi.memory.UninterruptibleFiles;
import vmpi.vprotocol.store.DocumentHeader;

/**
 * Appends documents to a new segment's queue. Chronicle frames, indexes and commits each, but its bytes go into the file
 * with a write call, not through the mapping: a full disk is then an error and no SIGBUS, and the process does not grow.
 */
final class QueueWriter implements DocumentWriter {
    /** A new queue's headers and indexes, which Chronicle writes through mappings, take much less than this. */
    private static final long ROOM_TO_START = 4 << 20;

    /** Enough for what Chronicle writes between two documents, and after the last. */
    private static final int FRAME_BYTES = 64;

    private final Segment segment;
    private final ChronicleQueue queue;
    private final ExcerptAppender appender;
    private final FileChannel file;
    private final ByteBuffer frame = ByteBuffer.allocateDirect(FRAME_BYTES);
    private final ChronicleCall call = new ChronicleCall();
    private final BufferViews views = new BufferViews();

    /** The segment counts only once its journal has been told of it, so a kill in here leaves nothing that is read. */
    QueueWriter(Segment segment) {
        this.segment = segment;
        call.begin();
        try {
            if (Files.createDirectories(segment.folder()).toFile().getUsableSpace() < ROOM_TO_START) {
                throw new IOException(Failures.NO_SPACE);
            }
            queue = Queues.create(segment.folder());
            appender = queue.createAppender();
            appender.singleThreadedCheckDisabled(true);
            file = UninterruptibleFiles.open(segment.file(), StandardOpenOption.WRITE);
        } catch (IOException | RuntimeException | Error e) {
            // The JDK itself throws an Error if it cannot open a file that Chronicle makes it load.
            if (!Files.exists(segment.staged())) {
                segment.delete();
            }
            throw Failures.ofWriting(segment.archive(), e);
        } finally {
            call.end();
        }
    }

    @Override
    public void append(DocumentHeader header, DirectBuffer entries) {
        call.begin();
        try (DocumentContext document = appender.writingDocument()) {
            try {
                Bytes<?> bytes = document.wire().bytes().write(header.bytes());
                UninterruptibleFiles.write(file, views.of(entries), bytes.writePosition());
                UninterruptibleFiles.write(file, frame.clear(), bytes.writePosition() + entries.capacity());
                bytes.writeSkip(entries.capacity());
            } catch (IOException e) {
                document.rollbackOnClose();
                throw Failures.ofWriting(segment.archive(), e);
            }
        } finally {
            call.end();
        }
    }

    @Override
    public void close() {
        call.begin();
        try {
            CloseHelper.quietCloseAll(file, appender, queue);
        } finally {
            call.end();
        }
    }
}
