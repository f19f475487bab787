package vmpi.vprotocol.log;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import vmpi.vprotocol.store.DamagedLogException;

/**
 * The head of an entry in the file log: one thing that the program did to a file, or learnt of it. {@link Kind} says what
 * the numbers mean. An answer, or the text of a failure, is the entry's body. Little-endian.
 *
 * <pre>
 *  0-5   the path's id, a hash
 *  6     code of the kind
 *  7     flags: 1 it failed, 2 a replay may leave it out
 *  8-15  place, which tells it from others of its kind on that path
 * 16-23  value
 * 24-31  extra
 * 32-39  for a change, when it was made, in microseconds since 1970; for a write, the id of the file's path by then
 * 40-43  checksum of the bytes, or the type of a file that is opened
 * </pre>
 */
public final class FileRecord {
    /** The codes are the positions in this list, and are stored. */
    public enum Kind {
        /** The body is the path, as a URI. It comes before the first change to that path after each checkpoint. */
        NAME(false),
        /** The program has called {@code Checkpoint.restore()}. */
        SET_UP_END(false),
        /** The process has failed. The place is the position of its first entry after its last MPI call. */
        FAILURE(false),
        /** A question about a file or folder, whose hash is the place. */
        LOOK(false),
        /** The place is a hash of the offset and the length asked for, and the body is what was read. */
        READ(false),
        /** A range of a big input that was read: its offset and length, and the checksum. */
        INPUT(false),
        /** An open for reading. The value is the file's size, and the extra its inode. */
        OPEN(false),
        /** An open for writing, with the same numbers. */
        OPEN_TO_WRITE(true),
        /** A file, folder or link was made where none may be. If that was an open, it has the same numbers. */
        CREATE(true),
        DELETE(true),
        /** The place is the id of the new path. */
        RENAME(true),
        /** A change of length or attributes, or a copy into the file. Doing it twice does no harm. */
        CHANGE(true),
        /**
         * Consecutive writes: their offset (when appending, among the bytes appended since the open), their length and
         * checksum, and as the extra where they ended in the file.
         */
        WRITE(true),
        /** The place is a hash of the range. The value is 1 if the lock is shared, and the extra 1 if it was granted. */
        LOCK(false),
        UNLOCK(false);

        private static final Kind[] ALL = values();

        private final boolean changes;

        Kind(boolean changes) {
            this.changes = changes;
        }

        public static Kind of(int code) {
            if (code < 0 || code >= ALL.length) {
                throw new DamagedLogException("the file log has an entry of the unknown kind " + code);
            }
            return ALL[code];
        }

        @SuppressWarnings("EnumOrdinal")
        public int code() {
            return ordinal();
        }

        public boolean changes() {
            return changes;
        }
    }

    public static final int BYTES = 44;
    public static final long ID_MASK = (1L << 48) - 1;

    private static final int PATH = 0;
    private static final int KIND = 6;
    private static final int FLAGS = 7;
    private static final int PLACE = 8;
    private static final int VALUE = 16;
    private static final int EXTRA = 24;
    private static final int STAMP = 32;
    private static final int CHECKSUM = 40;
    private static final int FAILED = 1;
    private static final int OPTIONAL = 2;

    public final Kind kind;
    public final long path;
    public final long place;
    public boolean failed;
    public boolean optional;
    public long value;
    public long extra;
    public long stamp;
    public int checksum;

    /** Where a record that has been read lies in its journal. */
    public long position;

    public FileRecord(Kind kind, long path, long place) {
        this.kind = kind;
        this.path = path;
        this.place = place;
    }

    public static FileRecord decode(DirectBuffer head, long position) {
        FileRecord record = new FileRecord(
                Kind.of(head.getByte(KIND)),
                head.getLong(PATH, LITTLE_ENDIAN) & ID_MASK,
                head.getLong(PLACE, LITTLE_ENDIAN));
        record.failed = (head.getByte(FLAGS) & FAILED) != 0;
        record.optional = (head.getByte(FLAGS) & OPTIONAL) != 0;
        record.value = head.getLong(VALUE, LITTLE_ENDIAN);
        record.extra = head.getLong(EXTRA, LITTLE_ENDIAN);
        record.stamp = head.getLong(STAMP, LITTLE_ENDIAN);
        record.checksum = head.getInt(CHECKSUM, LITTLE_ENDIAN);
        record.position = position;
        return record;
    }

    public void encode(MutableDirectBuffer head) {
        head.putLong(PATH, path, LITTLE_ENDIAN);
        head.putByte(KIND, (byte) kind.code());
        head.putByte(FLAGS, (byte) ((failed ? FAILED : 0) | (optional ? OPTIONAL : 0)));
        head.putLong(PLACE, place, LITTLE_ENDIAN);
        head.putLong(VALUE, value, LITTLE_ENDIAN);
        head.putLong(EXTRA, extra, LITTLE_ENDIAN);
        head.putLong(STAMP, stamp, LITTLE_ENDIAN);
        head.putInt(CHECKSUM, checksum, LITTLE_ENDIAN);
    }

    /** Whether it has left a trace in the file system. */
    public boolean hasChanged() {
        return kind.changes && !failed;
    }
}
