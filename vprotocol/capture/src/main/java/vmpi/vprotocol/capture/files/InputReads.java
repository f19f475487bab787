package vmpi.vprotocol.capture.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import vmpi.vprotocol.log.FileRecord;
import vmpi.vprotocol.log.FileRecord.Kind;

/**
 * The reads of a big input. The log holds a checksum of each range in place of its bytes, and a replay checks a range
 * before the program gets any of it. The last range before a kill has no checksum: if it has changed, the replay either
 * does the same as before or diverges. Any thread may call it.
 */
final class InputReads {
    private static final long BLOCK_BYTES = 1 << 20;

    private final Recorder recorder;
    private final Contents contents;
    private final CRC32C checksum = new CRC32C();
    private long start;
    private long end;

    /** The end of the logged range that has been checked. */
    private long checkedTo;

    InputReads(Recorder recorder, Contents contents) {
        this.recorder = recorder;
        this.contents = contents;
    }

    int read(ByteBuffer into, long offset) throws IOException {
        int from = into.position();
        int count = contents.channel().read(into, offset);
        if (count > 0) {
            int limit = into.limit();
            note(into.limit(from + count).position(from), offset);
            into.limit(limit).position(from + count);
        }
        return count;
    }

    /** Ends the current range. */
    synchronized void finish() {
        if (end > Math.max(start, checkedTo)) {
            FileRecord record = new FileRecord(Kind.INPUT, contents.name.id(), start);
            record.value = end - start;
            record.checksum = (int) checksum.getValue();
            recorder.log.append(record, null, FileLog.NO_SLOT);
        }
        start = end;
        checkedTo = 0;
        checksum.reset();
    }

    private synchronized void note(ByteBuffer bytes, long offset) throws IOException {
        if (offset != end || start == end) {
            finish();
            start = offset;
            checkAhead();
        }
        end = offset + bytes.remaining();
        checksum.update(bytes);
        if (end == checkedTo || end / BLOCK_BYTES != start / BLOCK_BYTES) {
            finish();
        }
    }

    private void checkAhead() throws IOException {
        FileRecord logged = recorder.take(Kind.INPUT, contents.name.id(), start);
        if (logged != null) {
            if (Checksums.of(contents.channel(), start, logged.value) != Integer.toUnsignedLong(logged.checksum)) {
                throw contents.inputChanged("has changed between bytes " + start + " and " + (start + logged.value));
            }
            checkedTo = start + logged.value;
        }
    }
}
