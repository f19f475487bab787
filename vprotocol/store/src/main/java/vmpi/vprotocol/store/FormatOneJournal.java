package vmpi.vprotocol.store;

import java.nio.ByteOrder;
import java.util.List;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.AtomicBuffer;

/**
 * All that the store knows of format 1, whose entries and positions are those of today. No segment is rewritten, so
 * reading or resuming an old job takes no time and no room.
 *
 * <p>Its tail is one block that starts where the archive ends, and has no words for that. Its documents are a position,
 * as 8 bytes, and then any part of the journal.
 */
final class FormatOneJournal {
    private static final int FORMAT = 1;

    /** The words that format 1 lacks. The version is last, since it makes the others count. */
    private static final List<Integer> ADDED =
            List.of(Tail.BLOCK_COUNT, TailRing.word(0, TailRing.START), Tail.VERSION);

    private FormatOneJournal() {}

    /** A tail's words for reading, as they are or as {@link #upgrade} would make them. */
    static Words view(AtomicBuffer tail, String owner) {
        Words stored = new Words(tail, owner);
        return stored.get(Tail.VERSION) == FORMAT ? new UpgradedWords(tail, owner) : stored;
    }

    /** Brings a tail to the current format, in place, if it has format 1. A kill leaves it in one format or the other. */
    static void upgrade(AtomicBuffer tail, String owner) {
        Words stored = new Words(tail, owner);
        if (stored.get(Tail.VERSION) == FORMAT) {
            Words upgraded = new UpgradedWords(tail, owner);
            ADDED.forEach(offset -> stored.set(offset, upgraded.get(offset)));
        }
    }

    /** 0 unless the document has format 1. A position is a multiple of 8, which no version is. */
    static int headerLength(DirectBuffer document) {
        return position(document) % Long.BYTES == 0 ? Long.BYTES : 0;
    }

    static long position(DirectBuffer document) {
        return document.getLong(0, ByteOrder.LITTLE_ENDIAN);
    }

    /** It looks at the version each time, since the tail's writer may upgrade it while it is being read. */
    private static final class UpgradedWords extends Words {
        UpgradedWords(AtomicBuffer tail, String owner) {
            super(tail, owner);
        }

        @Override
        public long get(int offset) {
            if (!ADDED.contains(offset) || super.get(Tail.VERSION) != FORMAT) {
                return super.get(offset);
            }
            return switch (offset) {
                case Tail.VERSION -> Tail.FORMAT;
                case Tail.BLOCK_COUNT -> 1;
                default -> super.get(Tail.ARCHIVED);
            };
        }
    }
}
