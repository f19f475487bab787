package vmpi.vprotocol.capture.strand;

import vmpi.vprotocol.log.Item;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.Words;

/**
 * The lengths of the runs of equal readings that are still growing, so that a repeat costs one store and no entry. Each
 * slot is two {@link Words}, after one for the format: a series, and how many readings it has taken.
 */
final class RunSlots {
    static final int COUNT = 255;

    private static final int FORMAT = 1;
    private static final int SLOT_BYTES = 2 * Long.BYTES;

    private final Words words;

    RunSlots(RankLog log) {
        words = log.item(Item.CLOCK_RUNS, (COUNT + 1) * SLOT_BYTES, FORMAT, fresh -> {});
    }

    long series(int slot) {
        return words.get(offset(slot));
    }

    long count(int slot) {
        return words.get(offset(slot) + Long.BYTES);
    }

    void setCount(int slot, long count) {
        words.set(offset(slot) + Long.BYTES, count);
    }

    void assign(int slot, long series) {
        setCount(slot, 0);
        words.set(offset(slot), series);
    }

    private static int offset(int slot) {
        return (slot + 1) * SLOT_BYTES;
    }
}
