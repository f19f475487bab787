package vmpi.vprotocol.capture.strand;

import java.util.List;
import java.util.stream.IntStream;
import vmpi.vprotocol.log.Item;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.Words;

/**
 * Reads what logs of format 1 have in place of {@link ClockSlots}: the lengths of the runs of equal readings that were
 * still growing. Each slot is two {@link Words}, after two for the format: a series, and how many readings it has taken.
 */
final class RunSlots {
    private static final int FORMAT = 1;
    private static final int COUNT = 255;
    private static final int SLOT_BYTES = 2 * Long.BYTES;

    private RunSlots() {}

    static List<Batch> read(RankLog log) {
        if (!log.ledger().has(Item.CLOCK_RUNS)) {
            return List.of();
        }
        Words words = log.item(Item.CLOCK_RUNS, (COUNT + 1) * SLOT_BYTES, FORMAT, fresh -> {});
        return IntStream.rangeClosed(1, COUNT)
                .map(slot -> slot * SLOT_BYTES)
                .mapToObj(offset -> new Batch(words.get(offset), words.get(offset + Long.BYTES), false, new byte[0]))
                .filter(run -> run.count() > 0)
                .toList();
    }
}
