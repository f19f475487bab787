package vmpi.vprotocol.capture.strand;

import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.Long2LongHashMap;

/**
 * What class initialisers have read. A process that starts from a checkpoint runs them again, so each save logs these
 * once more, where trimming will not take them. Past a limit, an initialiser's readings are trimmed like any others.
 */
final class LastingReadings {
    private static final int MOST_BATCHES = 512;

    private final List<Batch> batches = new ArrayList<>();
    private final Long2LongHashMap reached = new Long2LongHashMap(0);

    void add(Batch batch) {
        if (batches.size() < MOST_BATCHES && batch.count() > reached.get(batch.series())) {
            reached.put(batch.series(), batch.count());
            batches.add(batch);
        }
    }

    List<Batch> all() {
        return batches;
    }
}
