package vmpi.vprotocol.capture.strand;

import org.agrona.collections.Long2LongHashMap;
import vmpi.vprotocol.log.ClockRecord;
import vmpi.vprotocol.store.JournalReader;

/** The readings that earlier processes took. Its memory grows with the number of series, and not of readings. */
final class ClockHistory {
    private static final long NONE = -1;

    private final JournalReader reader;
    private final Long2LongHashMap reached = new Long2LongHashMap(NONE);
    private final Long2LongHashMap firstChange = new Long2LongHashMap(NONE);
    private final Long2LongHashMap lastChange = new Long2LongHashMap(NONE);
    private final ClockRecord entry = new ClockRecord();

    ClockHistory(JournalReader reader, RunSlots slots) {
        this.reader = reader;
        for (long position = 0; reader.seek(position); position = reader.next()) {
            entry.decode(reader.head());
            raise(entry.series, entry.count);
            if (entry.change) {
                firstChange.putIfAbsent(entry.series, reader.position());
                lastChange.put(entry.series, reader.position());
            }
        }
        for (int slot = 0; slot < RunSlots.COUNT; slot++) {
            raise(slots.series(slot), slots.count(slot));
        }
    }

    /** Readies a series that is new, or has jumped to a checkpoint. */
    void attach(Series series) {
        series.reached = Math.max(0, reached.get(series.id));
        series.position = Math.max(series.position, firstChange.get(series.id));
        series.changeAt = 0;
    }

    /** Gives the series the value of its current reading, which an earlier process has taken. */
    void replay(Series series) {
        while (series.changeAt < series.count) {
            findChange(series);
        }
        if (series.changeAt == series.count) {
            series.value = series.changeTo;
            series.position += reader.entryBytes(0);
        }
    }

    private void findChange(Series series) {
        long last = lastChange.get(series.id);
        for (long position = series.position; position <= last && reader.seek(position); position = reader.next()) {
            entry.decode(reader.head());
            if (entry.series == series.id && entry.change && entry.count >= series.count) {
                series.position = reader.position();
                series.changeAt = entry.count;
                series.changeTo = entry.valueNs;
                return;
            }
        }
        series.changeAt = Long.MAX_VALUE;
    }

    private void raise(long series, long count) {
        reached.put(series, Math.max(count, reached.get(series)));
    }
}
