package vmpi.senderbased;

import java.util.Arrays;
import org.agrona.concurrent.AtomicBuffer;
import org.jspecify.annotations.Nullable;
import vmpi.jit.DontInline;
import vmpi.memory.OwnWork;
import vmpi.pml.Header;
import vmpi.vprotocol.log.MessageRecord;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.DiskFullException;

/**
 * Where this rank's messages lie in their senders' logs, so that a replay need not read what lies between them. Each message
 * brings its position along. That is noted if the message is far from the one before it.
 *
 * <p>The mapped item has its version, and then a word for each bookmark: a hash of the sender and the message's number, over
 * an eighth of the position. A sender's bookmarks follow each other round the item, and take the place of older ones. They are
 * only hints, so the item is never forced or copied, and may be missing, stale or damaged.
 */
final class Bookmarks {
    static final long NONE = 0;

    private static final String NAME = "bookmarks";
    private static final long FORMAT = 1;
    private static final int BLOCKS = 8;
    private static final int POSITION_BITS = 50;
    private static final int POSITION_SHIFT = 3;
    private static final long SPREAD = 0x9E3779B97F4A7C15L;

    /** Reading less than this takes no longer than skipping it. */
    private static final int FAR_BYTES = 512;

    private final RankLog log;
    private final int farBytes;
    private @Nullable AtomicBuffer table;
    private boolean isWritable;
    private boolean hasLooked;
    private boolean hasFailed;

    /** By sender, about where its last message ends. */
    private long[] ends = {};

    Bookmarks(RankLog log) {
        this.log = log;
        this.farBytes = Math.min(FAR_BYTES, log.limits().geometry().blockBytes() / 4);
    }

    void note(Header message) {
        if (message.peer >= ends.length || message.locator - ends[message.peer] >= farBytes) {
            store(message);
        }
        ends[message.peer] = message.locator + MessageRecord.BYTES + message.length + message.length / 2048;
    }

    /** A position shortly before the message, or {@link #NONE}. */
    long find(int peer, long number) {
        if (table == null && !hasLooked) {
            hasLooked = true;
            table = peek();
        }
        if (table == null) {
            return NONE;
        }
        long word = table.getLong(offset(table, peer, number));
        return word >>> POSITION_BITS == hash(peer, number)
                ? (word & ((1L << POSITION_BITS) - 1)) << POSITION_SHIFT
                : NONE;
    }

    @DontInline
    private void store(Header message) {
        if (message.peer >= ends.length) {
            ends = Arrays.copyOf(ends, message.peer + 1);
        }
        if (message.locator - ends[message.peer] < farBytes) {
            return;
        }
        if (!isWritable && !hasFailed && !log.isStopped()) {
            open();
        }
        if (isWritable && table != null) {
            table.putLong(
                    offset(table, message.peer, message.number),
                    hash(message.peer, message.number) << POSITION_BITS | message.locator >>> POSITION_SHIFT);
        }
    }

    private @Nullable AtomicBuffer peek() {
        try {
            AtomicBuffer found = log.disk().peek(log.rank(), NAME);
            return found != null && found.capacity() >= 2 * Long.BYTES && found.getLong(0) == FORMAT ? found : null;
        } catch (DamagedLogException e) {
            return null;
        }
    }

    private void open() {
        OwnWork.Mode before = OwnWork.begin();
        try {
            table = log.disk()
                    .map(log.rank(), NAME, BLOCKS * log.limits().geometry().blockBytes());
            table.putLong(0, FORMAT);
            log.disk().forceOnlyStart(log.rank(), NAME, 0);
            isWritable = true;
        } catch (DamagedLogException | DiskFullException e) {
            hasFailed = true;
        } finally {
            OwnWork.end(before);
        }
    }

    /** Senders begin far apart, however many there are. */
    private static int offset(AtomicBuffer table, int peer, long number) {
        long slots = table.capacity() / Long.BYTES - 1L;
        long first = (((peer * SPREAD) >>> Integer.SIZE) * slots) >>> Integer.SIZE;
        return (int) (1 + (first + number) % slots) * Long.BYTES;
    }

    private static long hash(int peer, long number) {
        return ((number * SPREAD + peer + 1) * SPREAD) >>> POSITION_BITS;
    }
}
