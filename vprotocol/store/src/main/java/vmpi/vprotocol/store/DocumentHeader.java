package vmpi.vprotocol.store;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import org.agrona.concurrent.UnsafeBuffer;

/**
 * What precedes the entries in a document of an {@link Archive}; reusable. It says all that is needed to take them apart,
 * so a document can be read without its journal's tail. Little-endian.
 *
 * <pre>
 *  0-3   format version
 *  4-7   bytes in the head of each entry
 *  8-11  bytes in each piece of a body, except the last
 * 12-15  1 if it begins with more of the previous document's entry, plus 2 if its entry goes on in the next
 * 16-23  position in the journal of the first byte that follows
 * </pre>
 */
public final class DocumentHeader {
    public static final int BYTES = 24;

    private static final int FORMAT = 2;

    private static final int VERSION = 0;
    private static final int HEAD_BYTES = 4;
    private static final int PIECE_BYTES = 8;
    private static final int FLAGS = 12;
    private static final int POSITION = 16;

    private static final int BEGINS_INSIDE_ENTRY = 1;
    private static final int ENDS_INSIDE_ENTRY = 2;

    private final UnsafeBuffer buffer = new UnsafeBuffer(new byte[BYTES]);

    /** The stored form, which a reader fills. */
    public byte[] bytes() {
        return buffer.byteArray();
    }

    /** The length of the stored form, which is shorter in format 1; 0 if the version is unknown. */
    public int length() {
        return isCurrent() ? BYTES : FormatOneJournal.headerLength(buffer);
    }

    public long position() {
        return isCurrent() ? buffer.getLong(POSITION, LITTLE_ENDIAN) : FormatOneJournal.position(buffer);
    }

    public boolean beginsInsideEntry() {
        return (buffer.getInt(FLAGS, LITTLE_ENDIAN) & BEGINS_INSIDE_ENTRY) != 0;
    }

    public boolean endsInsideEntry() {
        return (buffer.getInt(FLAGS, LITTLE_ENDIAN) & ENDS_INSIDE_ENTRY) != 0;
    }

    DocumentHeader set(EntryFormat format, long position, boolean beginsInsideEntry, boolean endsInsideEntry) {
        int flags = (beginsInsideEntry ? BEGINS_INSIDE_ENTRY : 0) | (endsInsideEntry ? ENDS_INSIDE_ENTRY : 0);
        buffer.putInt(VERSION, FORMAT, LITTLE_ENDIAN);
        buffer.putInt(HEAD_BYTES, format.headBytes(), LITTLE_ENDIAN);
        buffer.putInt(PIECE_BYTES, format.pieceBytes(), LITTLE_ENDIAN);
        buffer.putInt(FLAGS, flags, LITTLE_ENDIAN);
        buffer.putLong(POSITION, position, LITTLE_ENDIAN);
        return this;
    }

    private boolean isCurrent() {
        return buffer.getInt(VERSION, LITTLE_ENDIAN) == FORMAT;
    }
}
