package vmpi.vprotocol.file;

import static java.util.Objects.requireNonNull;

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
import org.jspecify.annotations.Nullable;
import vmpi.memory.OwnWork;
import vmpi.memory.UninterruptibleFiles;
import vmpi.vprotocol.store.Archive;

/**
 * Appends blocks to a new segment. Chronicle frames and commits each document, but the block's bytes go into it with
 * a write call, not through the mapping: a full disk is then an error and no SIGBUS, and the process does not grow.
 */
final class SegmentWriter implements BlockWriter {
    private static final long SMALLEST_CHUNK = 8L * Archive.MAX_BLOCK_BYTES;

    /** A new queue's headers and indexes, which Chronicle writes through mappings, take much less than this. */
    private static final long ROOM_TO_START = 4 << 20;

    /** Enough for what Chronicle writes between two blocks, and after the last. */
    private static final int FRAME_BYTES = 64;

    private final Segment segment;
    private final ChronicleQueue queue;
    private final ExcerptAppender appender;
    private final FileChannel file;
    private final ByteBuffer frame = ByteBuffer.allocateDirect(FRAME_BYTES);
    private @Nullable ByteBuffer view;
    private @Nullable DirectBuffer viewed;

    /** The segment counts only once its journal has been told of it, so a kill in here leaves nothing that is read. */
    SegmentWriter(Segment segment, long capacity) {
        this.segment = segment;
        OwnWork.Mode before = OwnWork.begin();
        boolean interrupted = Thread.interrupted();
        try {
            if (Files.createDirectories(segment.folder()).toFile().getUsableSpace() < ROOM_TO_START) {
                throw new IOException(Failures.NO_SPACE);
            }
            queue = Queues.create(segment.folder(), Math.max(SMALLEST_CHUNK, capacity / 16));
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
            restore(interrupted, before);
        }
    }

    @Override
    public void append(long position, DirectBuffer block, int length) {
        if (view == null || block != viewed) {
            viewed = block;
            view = requireNonNull(block.byteBuffer()).duplicate();
        }
        view.clear().position(block.wrapAdjustment()).limit(block.wrapAdjustment() + length);
        OwnWork.Mode before = OwnWork.begin();
        boolean interrupted = Thread.interrupted();
        try (DocumentContext document = appender.writingDocument()) {
            try {
                Bytes<?> bytes = document.wire().bytes().writeLong(position);
                UninterruptibleFiles.write(file, view, bytes.writePosition());
                UninterruptibleFiles.write(file, frame.clear(), bytes.writePosition() + length);
                bytes.writeSkip(length);
            } catch (IOException e) {
                document.rollbackOnClose();
                throw Failures.ofWriting(segment.archive(), e);
            }
        } finally {
            restore(interrupted, before);
        }
    }

    @Override
    public void close() {
        OwnWork.Mode before = OwnWork.begin();
        boolean interrupted = Thread.interrupted();
        try {
            CloseHelper.quietCloseAll(file, appender, queue);
        } finally {
            restore(interrupted, before);
        }
    }

    /**
     * Hands the thread back to the program. Chronicle gives up on a thread that has been interrupted, and it reads files
     * and draws random numbers that are not the program's.
     */
    private static void restore(boolean interrupted, OwnWork.Mode before) {
        OwnWork.end(before);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
