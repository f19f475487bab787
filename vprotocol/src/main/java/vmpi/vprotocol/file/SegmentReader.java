package vmpi.vprotocol.file;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import org.agrona.BitUtil;
import org.agrona.CloseHelper;
import org.agrona.MutableDirectBuffer;
import org.agrona.collections.LongArrayList;
import vmpi.memory.SteadyFiles;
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
    private final FileChannel file;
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
        this.file = SteadyFiles.open(segment.file());
        this.found = segment.start();
    }

    int number() {
        return segment.number();
    }

    /** As {@link vmpi.vprotocol.store.Archive#read}, into a buffer that wraps an array. */
    int read(long position, MutableDirectBuffer into, int maxLength) throws IOException {
        while (found <= position) {
            passDocument();
        }
        int block = blockAt(position);
        long left = streamEnds.getLong(block) - position;
        int length = (int) Math.min(left, maxLength);
        if (targetArray != into.byteArray()) {
            targetArray = into.byteArray();
            target = ByteBuffer.wrap(targetArray);
        }
        SteadyFiles.read(
                file,
                target.clear().limit(into.wrapAdjustment() + length).position(into.wrapAdjustment()),
                fileEnds.getLong(block) - left);
        return length;
    }

    void close() {
        CloseHelper.quietClose(file);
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
        SteadyFiles.read(file, head.clear(), nextDocument);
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
