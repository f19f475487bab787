package vmpi.vprotocol.capture.strand;

import static vmpi.vprotocol.capture.strand.LongTable.NONE;

import org.agrona.collections.Long2ObjectHashMap;
import org.agrona.collections.LongHashSet;
import vmpi.memory.Region;
import vmpi.vprotocol.log.ClockRecord;
import vmpi.vprotocol.store.JournalReader;

/** The readings that earlier processes took. Its memory grows with the number of series, and not of readings. Each task that reads a clock is a series. */
final class ClockHistory {
    /** The columns of the index. */
    private static final int REACHED = 0;

    private static final int FIRST_CHANGE = 1;
    private static final int LAST_CHANGE = 2;
    private static final int COLUMNS = 3;

    /** A series looks for its next changes among the other series' entries, unless they are further away than this. */
    private static final int NEAR_BYTES = 32 << 10;

    private final JournalReader reader;
    private final long revision;
    private LongTable index = new LongTable(COLUMNS);

    /** From the position of a series' changes to that of its next ones, where those are not near. */
    private final LongTable leaps = new LongTable(1);

    private final Long2ObjectHashMap<byte[]> afterTheJournal = new Long2ObjectHashMap<>();
    private final ClockRecord entry = new ClockRecord();

    /** A part of the log that this process does not need. It is passed over as if it had been trimmed away. */
    record Gap(long from, long to) {
        static final Gap NONE = new Gap(0, 0);

        long skip(long position) {
            return from <= position && position < to ? to : position;
        }
    }

    ClockHistory(JournalReader reader, long revision, Gap gap, LastingReadings lasting) {
        this.reader = reader;
        this.revision = revision;
        for (long position = gap.skip(0); reader.seek(position); position = gap.skip(reader.next())) {
            entry.decode(reader.head());
            raise(entry.series, entry.count);
            if (entry.change || reader.bodyLength() > 0) {
                long previous = index.get(entry.series, LAST_CHANGE);
                if (previous == NONE) {
                    index.put(entry.series, FIRST_CHANGE, reader.position());
                } else if (reader.position() - previous > NEAR_BYTES) {
                    leaps.put(previous, 0, reader.position());
                }
                index.put(entry.series, LAST_CHANGE, reader.position());
            }
            if (entry.lasting) {
                lasting.add(new Batch(entry.series, entry.count, true, changesOfEntry()));
            }
        }
    }

    /** Adds the last readings of a series, which had not reached the journal. */
    void addLeftover(Batch batch) {
        raise(batch.series(), batch.count());
        if (batch.changes().length > 0) {
            afterTheJournal.put(batch.series(), batch.changes());
        }
    }

    /** Whether an earlier process has taken the next reading of this series. */
    boolean hasNext(Series series) {
        if (series.reached == Series.UNKNOWN) {
            series.reached = Math.max(0, index.get(series.idIn(revision), REACHED));
            series.position = Math.max(0, index.get(series.idIn(revision), FIRST_CHANGE));
            series.nextPosition = series.position;
        }
        return series.count < series.reached;
    }

    /** Takes that reading again. */
    long next(Series series) {
        series.count++;
        Changes.Reader changes = series.changes;
        while ((changes == null || !changes.advanceTo(series.count)) && series.nextPosition != NONE) {
            changes = new Changes.Reader(nextChanges(series));
        }
        series.changes = changes;
        if (changes != null && changes.count == series.count) {
            series.value = changes.value;
        }
        return series.value;
    }

    /** Forgets all other series. */
    void keepOnly(LongHashSet ids) {
        LongTable kept = new LongTable(COLUMNS);
        for (long id : ids) {
            for (int column = 0; column < COLUMNS; column++) {
                kept.put(id, column, index.get(id, column));
            }
        }
        leaps.clear();
        index.clear();
        index = kept;
    }

    private byte[] nextChanges(Series series) {
        long last = index.get(series.idIn(revision), LAST_CHANGE);
        for (long position = series.nextPosition; position <= last && reader.seek(position); position = reader.next()) {
            entry.decode(reader.head());
            if (entry.series == series.idIn(revision) && entry.count >= series.count) {
                series.position = reader.position();
                series.nextPosition = Math.max(reader.next(), leaps.get(series.position, 0));
                return changesOfEntry();
            }
        }
        series.nextPosition = NONE;
        byte[] leftover = afterTheJournal.get(series.idIn(revision));
        return leftover == null ? new byte[0] : leftover;
    }

    private byte[] changesOfEntry() {
        if (entry.change) {
            return Changes.of(entry.count, entry.valueNs);
        }
        byte[] body = new byte[Math.toIntExact(reader.bodyLength())];
        reader.readBody(Region.of(body));
        return body;
    }

    private void raise(long series, long count) {
        index.put(series, REACHED, Math.max(count, index.get(series, REACHED)));
    }
}
