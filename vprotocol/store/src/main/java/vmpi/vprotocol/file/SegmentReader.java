package vmpi.vprotocol.file;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import org.agrona.BitUtil;
import org.agrona.CloseHelper;
import org.agrona.MutableDirectBuffer;
import org.agrona.collections.LongArrayList;
import org.jspecify.annotations.Nullable;
import vmpi.memory.UninterruptibleFiles;
import vmpi.vprotocol.store.DamagedLogException;

/**
 * Finds blocks in a segment's cycle file by Chronicle's document headers. A tailer would do, but it maps the file, so
 * that a truncated one is a SIGBUS; it waits for seconds at a damaged header; and loading it delays each recovery.
 */
final class SegmentReader {
    private static final int LENGTH_MASK = (1 << 30) - 1;
    private static final int METADATA = 1 << 30;
    private static final int ALIGNMENT = Integer.BYTES;
    private static final int HEAD_BYTES = Integer.BYTES + Long.BYTES;

    private final Segment segment;
    private final @Nullable StagedFile staged;
    private @Nullable FileChannel queue;
    private final ByteBuffer head = ByteBuffer.allocate(HEAD_BYTES).order(ByteOrder.LITTLE_ENDIAN);

    /** For each block found so far, where it ends in the stream, and where in the file. */
    private final LongArrayList streamEnds = new LongArrayList();

    private final LongArrayList fileEnds = new LongArrayList();
    private byte[] targetArray = {};
    private ByteBuffer target = ByteBuffer.wrap(targetArray);
    private long nextDocument;
    private long found;

    SegmentReader(Segment segment) throws IOException {
        this.segment = segment;
        this.staged = StagedFile.open(segment);
        this.found = segment.start();
    }

    int number() {
        return segment.number();
    }

    /** As {@link vmpi.vprotocol.store.Archive#read}, into a buffer that wraps an array. */
    int read(long position, MutableDirectBuffer into, int maxLength) throws IOException {
        // A staged file that has no more may have given way to the queue.
        long stagedLeft = staged == null ? 0 : staged.end() - position;
        if (staged != null && stagedLeft > 0) {
            int length = (int) Math.min(stagedLeft, maxLength);
            staged.read(position, target(into, length));
            return length;
        }
        while (found <= position) {
            passDocument();
        }
        int block = blockAt(position);
        long left = streamEnds.getLong(block) - position;
        int length = (int) Math.min(left, maxLength);
        UninterruptibleFiles.read(queue(), target(into, length), fileEnds.getLong(block) - left);
        return length;
    }

    void close() {
        CloseHelper.quietClose(queue);
        if (staged != null) {
            staged.close();
        }
    }

    private FileChannel queue() throws IOException {
        if (queue == null) {
            queue = UninterruptibleFiles.open(segment.file());
        }
        return queue;
    }

    private ByteBuffer target(MutableDirectBuffer into, int length) {
        if (targetArray != into.byteArray()) {
            targetArray = into.byteArray();
            target = ByteBuffer.wrap(targetArray);
        }
        return target.clear().limit(into.wrapAdjustment() + length).position(into.wrapAdjustment());
    }

    private int blockAt(long position) {
        int low = 0;
        for (int high = streamEnds.size() - 1; low < high; ) {
            int middle = (low + high) >>> 1;
            if (streamEnds.getLong(middle) <= position) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private void passDocument() throws IOException {
        UninterruptibleFiles.read(queue(), head.clear(), nextDocument);
        int header = head.getInt(0);
        int length = header & LENGTH_MASK;
        boolean block = (header & METADATA) == 0;
        if (header <= 0 || (block && (length <= Long.BYTES || head.getLong(Integer.BYTES) != found))) {
            throw new DamagedLogException(
                    "cannot read " + segment.file() + ": it has no block for byte " + found + " of the log");
        }
        long end = nextDocument + Integer.BYTES + length;
        if (block) {
            found += length - Long.BYTES;
            streamEnds.addLong(found);
            fileEnds.addLong(end);
        }
        nextDocument = BitUtil.align(end, ALIGNMENT);
    }
}
