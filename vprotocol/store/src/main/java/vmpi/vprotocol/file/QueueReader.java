package vmpi.vprotocol.file;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.wire.DocumentContext;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import vmpi.memory.UninterruptibleFiles;
import vmpi.vprotocol.store.DamagedLogException;

/**
 * Reads a segment's queue, which may be growing. A tailer finds the documents: the next one directly, and any other by a
 * binary search through Chronicle's index. Their bytes are then fetched with a read call, as they were written, so that
 * the process does not grow.
 */
final class QueueReader {
    private static final long NOWHERE = -1;

    private final Segment segment;
    private final FileChannel file;
    private final ExcerptTailer tailer;
    private final ChronicleCall call = new ChronicleCall();
    private final Document document = new Document();

    /** The index of the document that was last found. */
    private long index = NOWHERE;

    /** The index of the document that the tailer will read next, if that is known. */
    private long nextIndex = NOWHERE;

    private long longestFileBytes;
    private @Nullable Throwable failure;

    QueueReader(Segment segment) throws IOException {
        this.segment = segment;
        this.file = UninterruptibleFiles.open(segment.file());
        call.begin();
        try {
            this.longestFileBytes = file.size();
            this.tailer = ReadOnlyQueues.openTailer(segment, file);
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        } finally {
            call.end();
        }
    }

    /** Reads from {@code position} on, as far as the end of its document or of {@code into}, and returns the length. */
    int read(long position, ByteBuffer into) throws IOException {
        if (!document.holds(position)) {
            call.begin();
            try {
                find(position);
            } finally {
                call.end();
            }
        }
        return document.read(file, position, into);
    }

    void close() {
        call.begin();
        try {
            CloseHelper.quietCloseAll(tailer, tailer.queue(), file);
        } finally {
            call.end();
        }
    }

    private void find(long position) throws IOException {
        if (file.size() < longestFileBytes) {
            throw damaged(position);
        }
        longestFileBytes = file.size();
        failure = null;
        long below = index != NOWHERE && document.end() <= position ? index : NOWHERE;
        long above = Long.MAX_VALUE;
        for (long step = 1; above - 1 > below; step *= 2) {
            long probe = above == Long.MAX_VALUE ? below + step : below + (above - below) / 2;
            if (!moveTo(probe) || document.start() > position) {
                above = probe;
            } else if (document.holds(position)) {
                return;
            } else {
                below = probe;
            }
        }
        throw damaged(position);
    }

    /** An unreadable document counts as the end, since a power cut may have torn those beyond the one that is wanted. */
    private boolean moveTo(long wanted) throws IOException {
        boolean found;
        document.clear();
        try {
            found = (wanted == nextIndex || tailer.toStart().moveToIndex(wanted)) && loadNext();
        } catch (RuntimeException | AssertionError e) {
            failure = e;
            document.clear();
            found = false;
        }
        index = found ? wanted : NOWHERE;
        nextIndex = found ? wanted + 1 : NOWHERE;
        return found;
    }

    private boolean loadNext() throws IOException {
        try (DocumentContext context = tailer.readingDocument()) {
            if (!context.isPresent()) {
                return false;
            }
            Bytes<?> bytes = context.wire().bytes();
            return document.load(file, bytes.readPosition(), bytes.readRemaining());
        }
    }

    private DamagedLogException damaged(long position) {
        return new DamagedLogException(
                segment.file() + " is cut short or altered: it has no document for byte " + position + " of the log",
                failure);
    }
}
