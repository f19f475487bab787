package vmpi.vprotocol.capture.strand;

import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import org.agrona.concurrent.UnsafeBuffer;
import vmpi.memory.Region;
import vmpi.timer.Timer;
import vmpi.vprotocol.log.ClockRecord;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DiskFullException;
import vmpi.vprotocol.store.JournalWriter;

/**
 * Logs each clock reading before it is returned, or returns the logged one. Only a change of value takes an entry. A
 * series that has spent its allowance of entries sees its clock stand still until the next is due, so a loop that spins
 * on a clock logs 80 KB a second. Any thread may call it.
 */
public final class ClockLog {
    private static final long NS_PER_ENTRY = 500_000;
    private static final long BURST_NS = 8_192 * NS_PER_ENTRY;
    private static final Region NO_BODY = new Region();

    private final RankLog log;
    private final Timer timer;
    private final LongSupplier epochNs;
    private final JournalWriter writer;
    private final RunSlots slots;
    private final ClockHistory history;
    private final ClockRecord entry = new ClockRecord();
    private final UnsafeBuffer head = new UnsafeBuffer(new byte[ClockRecord.BYTES]);
    private int nextSlot;

    /** Whether this process has taken a new reading. Until then any series may have some left to repeat. */
    private boolean live;

    private long monotonicOffsetNs;

    ClockLog(RankLog log, Timer timer, LongSupplier epochNs) {
        this.log = log;
        this.timer = timer;
        this.epochNs = epochNs;
        this.writer = log.writer(Journal.CLOCKS);
        this.slots = new RunSlots(log);
        log.copies().guardClocksWith(this);
        this.history = new ClockHistory(log.reader(Journal.CLOCKS), slots);
    }

    synchronized long read(Series series, ClockKind kind) {
        if (series.reached == Series.UNKNOWN) {
            history.attach(series);
        }
        if (++series.count <= series.reached) {
            history.replay(series);
            return series.value;
        }
        live = true;
        long nowNs = timer.nowNs();
        boolean allowed = series.spentUntilNs <= nowNs || log.isStopped();
        long value = allowed ? sample(series, kind, nowNs) : series.value;
        boolean changed = series.count == 1 || value != series.value;
        series.value = value;
        if (changed) {
            series.spentUntilNs = Math.max(series.spentUntilNs, nowNs - BURST_NS) + NS_PER_ENTRY;
            append(series.id, series.count, true, value);
        } else {
            countRepeat(series);
        }
        return value;
    }

    /** Logs the length of every growing run, and returns the end. Logged later, it could be trimmed away. */
    synchronized long logRuns() {
        for (int slot = 0; slot < RunSlots.COUNT; slot++) {
            logRun(slot);
        }
        return writer.end();
    }

    /**
     * Returns the position from which a series needs the log, and puts the length of its run after that: trimming may
     * take every other sign of how far it has got.
     */
    synchronized long mark(Series series) {
        long position = series.count < series.reached ? series.position : writer.end();
        append(series.id, series.count, false, 0);
        return live ? position : 0;
    }

    /** Hands the journal to {@code action}, while no reading is taken. */
    synchronized long withJournal(ToLongFunction<JournalWriter> action) {
        return action.applyAsLong(writer);
    }

    /** After a reboot the monotonic clock starts anew, and is moved on to where the log left off. */
    private long sample(Series series, ClockKind kind, long nowNs) {
        if (!kind.monotonic) {
            return kind.quantise(epochNs.getAsLong());
        }
        if (series.count > 1) {
            monotonicOffsetNs = Math.max(monotonicOffsetNs, series.value - nowNs);
        }
        return kind.quantise(nowNs + monotonicOffsetNs);
    }

    private void countRepeat(Series series) {
        if (series.slot == Series.NO_SLOT || slots.series(series.slot) != series.id) {
            series.slot = nextSlot;
            nextSlot = (nextSlot + 1) % RunSlots.COUNT;
            logRun(series.slot);
            slots.assign(series.slot, series.id);
        }
        slots.setCount(series.slot, series.count);
    }

    private void logRun(int slot) {
        if (slots.count(slot) > 0) {
            append(slots.series(slot), slots.count(slot), false, 0);
        }
    }

    private void append(long series, long count, boolean change, long valueNs) {
        if (log.isStopped()) {
            return;
        }
        entry.series = series;
        entry.count = count;
        entry.change = change;
        entry.valueNs = valueNs;
        entry.encode(head);
        try {
            writer.append(head, NO_BODY);
        } catch (DiskFullException e) {
            log.stop(e);
        }
    }
}
