package vmpi.vprotocol.capture.strand;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.log.Item;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.Words;

/**
 * The newest readings of the series that are in use, in a mapped item. A reading survives a kill from here, for a store
 * or two, and reaches the journal later with many others. Each slot is 32 {@link Words}, after one for the format.
 *
 * <pre>
 *  0  the high half of the series, whose low half is at 8
 * 16  how many readings it had taken at its last repeat of a value
 * 24  twice the length of its changes, plus 1 if the series is a lasting one
 * 32  its {@link Changes}, as {@link WordBytes}
 * </pre>
 */
final class ClockSlots {
    /** Takes the readings of a slot that is about to be emptied. */
    interface Sink {
        void take(Series series, byte[] changes, int length);
    }

    private static final int FORMAT = 1;
    private static final int COUNT = 64;
    private static final int SLOT_BYTES = 256;
    private static final int SERIES = 0;
    private static final int SERIES_LOW = 8;
    private static final int REPEATED = 16;
    private static final int LENGTH = 24;
    private static final int CHANGES = 32;
    private static final int CAPACITY = (SLOT_BYTES - CHANGES) / Long.BYTES * WordBytes.PER_WORD;

    private final Words words;
    private final Sink sink;
    private final long revision;
    private final @Nullable Series[] owners = new Series[COUNT];
    private final Changes.Writer[] changes = new Changes.Writer[COUNT];
    private int next;

    ClockSlots(RankLog log, Sink sink) {
        this.words = log.item(Item.CLOCK_SLOTS, offset(COUNT), FORMAT, fresh -> {});
        this.sink = sink;
        this.revision = log.ledger().revision();
        for (int slot = 0; slot < COUNT; slot++) {
            changes[slot] = new Changes.Writer(CAPACITY);
        }
    }

    /** What the last process left here. It must be in the journal before any reading is added. */
    List<Batch> leftovers() {
        List<Batch> batches = new ArrayList<>();
        for (int slot = 0; slot < COUNT; slot++) {
            long repeated = words.get(offset(slot) + REPEATED);
            long length = words.get(offset(slot) + LENGTH);
            if (repeated > 0 || length > 0) {
                byte[] bytes = WordBytes.read(words, offset(slot) + CHANGES, (int) Math.min(CAPACITY, length / 2));
                Changes.Reader last = new Changes.Reader(bytes);
                last.advanceTo(Long.MAX_VALUE);
                long series = words.get(offset(slot) + SERIES) << Integer.SIZE | words.get(offset(slot) + SERIES_LOW);
                batches.add(new Batch(series, Math.max(repeated, last.count), length % 2 == 1, bytes));
            }
        }
        return batches;
    }

    void forgetLeftovers() {
        for (int slot = 0; slot < COUNT; slot++) {
            if (words.get(offset(slot) + REPEATED) > 0 || words.get(offset(slot) + LENGTH) > 0) {
                clear(slot);
            }
        }
    }

    /** Takes the next reading of a series. */
    void add(Series series, long value) {
        int slot = slotOf(series);
        series.count++;
        if (series.count > 1 && value == series.value) {
            words.set(offset(slot) + REPEATED, series.count);
            return;
        }
        series.value = value;
        Changes.Writer packed = changes[slot];
        int before = packed.length;
        packed.add(series.count, value);
        WordBytes.write(words, offset(slot) + CHANGES, packed.bytes, before, packed.length);
        words.set(offset(slot) + LENGTH, 2L * packed.length + (series.lasting ? 1 : 0));
    }

    /** Takes a reading that equals the last, if the series still owns its slot. Only this needs no lock on the {@link ClockLog}. */
    boolean repeat(Series series) {
        synchronized (series) {
            boolean owns = owners[series.slot] == series;
            if (owns) {
                words.set(offset(series.slot) + REPEATED, ++series.count);
            }
            return owns;
        }
    }

    void emptyAll() {
        for (int slot = 0; slot < COUNT; slot++) {
            empty(slot);
        }
    }

    /** A slot that the series owns, with room for a change. */
    private int slotOf(Series series) {
        if (series.slot == Series.NO_SLOT || owners[series.slot] != series) {
            series.slot = next;
            next = (next + 1) % COUNT;
        } else if (changes[series.slot].hasRoom()) {
            return series.slot;
        }
        empty(series.slot);
        owners[series.slot] = series;
        long id = series.idIn(revision);
        words.set(offset(series.slot) + SERIES, id >>> Integer.SIZE);
        words.set(offset(series.slot) + SERIES_LOW, Integer.toUnsignedLong((int) id));
        return series.slot;
    }

    /** A kill part way leaves the readings in both places, and a replay skips what it has had. */
    private void empty(int slot) {
        Series owner = owners[slot];
        if (owner != null) {
            synchronized (owner) {
                sink.take(owner, changes[slot].bytes, changes[slot].length);
                clear(slot);
                owners[slot] = null;
            }
        }
    }

    private void clear(int slot) {
        words.set(offset(slot) + REPEATED, 0);
        words.set(offset(slot) + LENGTH, 0);
        changes[slot].clear();
    }

    private static int offset(int slot) {
        return Long.BYTES + slot * SLOT_BYTES;
    }
}
