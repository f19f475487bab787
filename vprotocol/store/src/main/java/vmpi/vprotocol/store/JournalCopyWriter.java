package vmpi.vprotocol.store;

import java.nio.ByteOrder;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Writes the copy of a journal from the original's bytes, which arrive cut at any place. It puts records together again,
 * so that the copy's documents hold whole entries too. It checks nothing: damage is copied, and found by whoever reads it.
 */
public final class JournalCopyWriter {
    private static final long UNKNOWN = -1;

    /** Longer than any body, and short enough to compute with. */
    private static final long BODY_LIMIT = 1L << 47;

    private final JournalWriter writer;
    private final EntryFormat format;
    private final UnsafeBuffer record;

    /** How many bytes of the next record have arrived. */
    private int received;

    private long bodyLength = UNKNOWN;

    /** How much of the current entry's body is in earlier records. */
    private long bodyWritten;

    public JournalCopyWriter(JournalWriter writer) {
        this.writer = writer;
        this.format = writer.format();
        this.record = new UnsafeBuffer(new byte[format.longestRecord()]);
    }

    /** Puts bytes at their position. Unless they follow the last ones, that is the position of an entry. */
    public void append(long position, byte[] bytes, int length) {
        if (position != writer.end() + received) {
            moveTo(position);
        }
        for (int done = 0, count; done < length; done += count) {
            int wanted = bodyLength == UNKNOWN ? EntryFormat.HEAD : format.recordBytes(bodyLength, bodyWritten);
            count = Math.min(length - done, wanted - received);
            record.putBytes(received, bytes, done, count);
            received += count;
            if (received == wanted && bodyLength == UNKNOWN) {
                bodyLength = record.getLong(EntryFormat.BODY_LENGTH, ByteOrder.LITTLE_ENDIAN) & (BODY_LIMIT - 1);
            } else if (received == wanted) {
                writeRecord();
            }
        }
    }

    /** Makes the copy end at {@code end}, and trims it as {@link JournalWriter#trim} does. */
    public void commit(long end, long gapStart, long gapEnd) {
        moveTo(end);
        writer.commit();
        writer.trim(gapStart, gapEnd);
    }

    private void writeRecord() {
        writer.appendRecord(record, received, bodyWritten == 0 ? format.entryBytes(bodyLength) : 0);
        received = 0;
        bodyWritten += format.pieceLength(bodyLength, bodyWritten);
        if (bodyWritten == bodyLength) {
            expectEntry();
        }
    }

    private void moveTo(long position) {
        if (received > 0) {
            // Only a damaged length leaves a record unfinished.
            writer.appendRecord(record, received, received);
            received = 0;
        }
        expectEntry();
        writer.moveTo(position);
    }

    private void expectEntry() {
        bodyLength = UNKNOWN;
        bodyWritten = 0;
    }
}
