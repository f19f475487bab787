package vmpi.vprotocol.log;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.util.List;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import vmpi.vprotocol.store.DamagedLogException;

/**
 * The head of an entry in the undo log. Little-endian: 0-3 kind, 4-11 image, 12-19 interval, 20-27 time, 28-35 offset.
 * Times are nanoseconds since 1970.
 *
 * @param image which path and interval it is about: the time at which that path was first looked at
 * @param interval the time at which an interval between checkpoints began
 * @param timeNs when the body had been read from the file
 * @param offset where in the file the body belongs
 */
public record UndoRecord(Kind kind, long image, long interval, long timeNs, long offset) {
    public static final int BYTES = 36;

    /** Its position in this list is what is stored. */
    public enum Kind {
        /** The body is a path, and what was there before the first change in the interval. */
        IMAGE,
        /** The body is old bytes of that file. */
        BYTES,
        /** The body names a hard link to that file. */
        KEPT,
        /** The body says what the rank has done to that file since. */
        TALLY,
        /** The intervals before this one are merged, since no checkpoint separates them any more. */
        RELEASE,
        /** The intervals from this one on have been undone. */
        REWIND,
        /** All that is still needed follows once more. It counts only if it is followed by {@link #END_COPY}. */
        BEGIN_COPY,
        END_COPY,
        /** A process starts to write, which ends any unfinished copy. */
        START
    }

    private static final List<Kind> KINDS = List.of(Kind.values());
    private static final int KIND = 0;
    private static final int IMAGE = 4;
    private static final int INTERVAL = 12;
    private static final int TIME = 20;
    private static final int OFFSET = 28;

    public static UndoRecord decode(DirectBuffer head) {
        int kind = head.getInt(KIND, LITTLE_ENDIAN);
        if (kind < 0 || kind >= KINDS.size()) {
            throw new DamagedLogException("an undo log has an entry of the unknown kind " + kind);
        }
        return new UndoRecord(
                KINDS.get(kind),
                head.getLong(IMAGE, LITTLE_ENDIAN),
                head.getLong(INTERVAL, LITTLE_ENDIAN),
                head.getLong(TIME, LITTLE_ENDIAN),
                head.getLong(OFFSET, LITTLE_ENDIAN));
    }

    public DirectBuffer encode(MutableDirectBuffer head) {
        head.putInt(KIND, KINDS.indexOf(kind), LITTLE_ENDIAN);
        head.putLong(IMAGE, image, LITTLE_ENDIAN);
        head.putLong(INTERVAL, interval, LITTLE_ENDIAN);
        head.putLong(TIME, timeNs, LITTLE_ENDIAN);
        head.putLong(OFFSET, offset, LITTLE_ENDIAN);
        return head;
    }
}
