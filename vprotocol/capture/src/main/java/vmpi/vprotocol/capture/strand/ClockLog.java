package vmpi.vprotocol.capture.strand;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.agrona.collections.LongHashSet;
import org.agrona.concurrent.UnsafeBuffer;
import vmpi.memory.Region;
import vmpi.vprotocol.log.ClockRecord;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DiskFullException;
import vmpi.vprotocol.store.JournalWriter;

/**
 * Logs each reading of a clock, or of another source, before it is returned, or returns the logged one. Only a change of
 * value takes room: a loop that spins on a clock logs under 3 MB a second. Any thread may call it.
 */
final class ClockLog {
    private static final byte[] NO_CHANGES = {};

    private final RankLog log;
    private final long revision;
    private final Capture.Sources sources;
    private final JournalWriter writer;
    private final ClockSlots slots;
    private final ClockHistory history;
    private final LastingReadings lasting = new LastingReadings();
    private final ClockRecord entry = new ClockRecord();
    private final UnsafeBuffer head = new UnsafeBuffer(new byte[ClockRecord.BYTES]);
    private final Region body = new Region();

    /** Whether this process has taken a new reading. Until then any series may have some left to repeat. */
    private boolean live;

    private volatile long monotonicOffsetNs;
    /** How many checkpoints have found no saved strand with readings left to repeat. */
    private long caughtUpMarks;

    ClockLog(RankLog log, Capture.Sources sources, ClockHistory.Gap gap) {
        this.log = log;
        this.revision = log.ledger().revision();
        this.sources = sources;
        this.writer = log.writer(Journal.CLOCKS);
        this.slots = new ClockSlots(log, this::appendSlot);
        this.history = new ClockHistory(log.reader(Journal.CLOCKS), revision, gap, lasting);
        log.copies().guardClocksWith(this);
        takeOver(RunSlots.read(log));
        takeOver(slots.leftovers());
    }

    /** Most readings repeat the one before. Threads do not wait for each other over those. */
    long read(Series series, ClockKind kind) {
        if (series.slot == Series.NO_SLOT) {
            return readFirst(series, kind);
        }
        long nowNs = sources.nowNs(kind);
        long sinceNs = nowNs + (kind.monotonic ? monotonicOffsetNs : 0) - series.value;
        if (sinceNs < 0 || sinceNs >= kind.quantumNs() || !slots.repeat(series)) {
            return addTime(series, kind, nowNs);
        }
        log.copies().onOutcome();
        return series.value;
    }

    /** Whether the next reading of this series will be a logged one. */
    synchronized boolean isReplaying(Series series) {
        return history.hasNext(series);
    }

    /** The logged reading, or else {@code value}, which is logged. */
    synchronized long read(Series series, long value) {
        return history.hasNext(series) ? history.next(series) : add(series, value);
    }

    /** The same for a count that each process starts anew. It goes on from where the log leaves off. */
    synchronized long readGrowing(Series series, long value) {
        if (history.hasNext(series)) {
            return history.next(series);
        }
        if (series.slot == Series.NO_SLOT && series.count > 0) {
            series.offset = Math.max(0, series.value - value);
        }
        return add(series, value + series.offset);
    }

    /** Moves every reading into the journal, and returns its end. Logged later, they could be trimmed away. */
    synchronized long flush() {
        slots.emptyAll();
        return writer.end();
    }

    /**
     * Returns the position from which a checkpoint of these strands needs the log, and adds their states by id. After it go the counts of their series, since
     * trimming may take every other sign of how far they have got, and the readings that must outlast trimming. A process that has
     * taken no new reading lets nothing be trimmed, and so adds nothing.
     */
    synchronized long mark(List<Strand> saved, Map<Long, byte[]> states) {
        long end = flush();
        long position = end;
        for (Strand strand : saved) {
            states.put(strand.id(), strand.savedState());
            for (Series series : strand.allSeries()) {
                position = history.hasNext(series) ? Math.min(position, series.position) : position;
                if (live && series.count > 0) {
                    append(series.idIn(revision), series.count, false, NO_CHANGES, 0);
                }
            }
        }
        for (Batch batch : live ? lasting.all() : List.<Batch>of()) {
            append(batch);
        }
        // From the second on, a save may have what came before the first trimmed away.
        if (live && position == end && ++caughtUpMarks == 2) {
            forgetHistoryOfAllBut(saved);
        }
        return live ? position : 0;
    }

    private void forgetHistoryOfAllBut(List<Strand> saved) {
        LongHashSet needed = new LongHashSet();
        saved.forEach(strand -> strand.allSeries().forEach(series -> needed.add(series.idIn(revision))));
        lasting.all().forEach(batch -> needed.add(batch.series()));
        history.keepOnly(needed);
    }

    /** Hands the journal to {@code action}, while no reading is taken. */
    synchronized long withJournal(ToLongFunction<JournalWriter> action) {
        return action.applyAsLong(writer);
    }

    private synchronized void takeOver(List<Batch> leftovers) {
        for (Batch batch : leftovers) {
            history.addLeftover(batch);
            append(batch);
            if (batch.lasting()) {
                lasting.add(batch);
            }
        }
    }

    private long add(Series series, long value) {
        if (!live) {
            slots.forgetLeftovers();
            live = true;
        }
        slots.add(series, value);
        log.copies().onOutcome();
        return value;
    }

    /** A logged reading, or else the first that this process takes of the series. */
    private synchronized long readFirst(Series series, ClockKind kind) {
        return history.hasNext(series) ? history.next(series) : addTime(series, kind, sources.nowNs(kind));
    }

    /** After a reboot the monotonic clock starts anew, and is moved on to where the log left off. */
    private synchronized long addTime(Series series, ClockKind kind, long nowNs) {
        if (kind.monotonic && series.count > 0 && series.value - nowNs > monotonicOffsetNs) {
            monotonicOffsetNs = series.value - nowNs;
        }
        return add(series, kind.quantise(nowNs + (kind.monotonic ? monotonicOffsetNs : 0)));
    }

    private void appendSlot(Series series, byte[] changes, int length) {
        append(series.idIn(revision), series.count, series.lasting, changes, length);
        if (series.lasting) {
            lasting.add(new Batch(series.idIn(revision), series.count, true, Arrays.copyOf(changes, length)));
        }
    }

    private void append(Batch batch) {
        append(batch.series(), batch.count(), batch.lasting(), batch.changes(), batch.changes().length);
    }

    private void append(long series, long count, boolean isLasting, byte[] changes, int length) {
        if (log.isStopped()) {
            return;
        }
        entry.series = series;
        entry.count = count;
        entry.lasting = isLasting;
        entry.encode(head);
        try {
            writer.append(head, body.wrapBuffer(changes).narrow(0, length));
        } catch (DiskFullException e) {
            log.stop(e);
        }
    }
}
