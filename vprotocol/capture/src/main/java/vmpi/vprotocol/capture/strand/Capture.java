package vmpi.vprotocol.capture.strand;

import java.util.UUID;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import vmpi.jit.DontInline;
import vmpi.memory.OwnWork;
import vmpi.timer.Timer;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.DiskFullException;

/**
 * One rank's clocks, random numbers and other readings, as each of its strands sees them. Nothing is stored until it is
 * first needed. Any thread may call it.
 */
public final class Capture implements Draws.Claimer {
    /** Where live values come from. */
    public record Sources(Timer timer, LongSupplier epochNs, LongSupplier epochMs, LongSupplier entropy) {
        long nowNs(ClockKind kind) {
            if (kind == ClockKind.MILLIS) {
                return epochMs.getAsLong() * kind.quantumNs();
            }
            return kind.monotonic ? timer.nowNs() : epochNs.getAsLong();
        }
    }

    private final RankLog log;
    private final Sources sources;
    private final Strands strands;
    private final Prelude prelude = new Prelude(this);
    private volatile @Nullable ClockLog clocks;
    private volatile @Nullable Seed seed;
    private ClockHistory.Gap unneeded = ClockHistory.Gap.NONE;

    /** The calling thread is the first strand. */
    public Capture(RankLog log, Sources sources) {
        this(log, sources, new Strands());
    }

    public Capture(RankLog log, Sources sources, Strands strands) {
        this.log = log;
        this.sources = sources;
        this.strands = strands;
    }

    /** The process will jump to this checkpoint. It comes before any reading. */
    public synchronized void startsFrom(Snapshot checkpoint) {
        long keptUntil = SavedStrands.decode(checkpoint.side().state()).keptUntil();
        unneeded = new ClockHistory.Gap(
                Math.max(checkpoint.setUpSide(), keptUntil), checkpoint.side().neededFrom());
    }

    public Strand strand() {
        return strands.current();
    }

    /** Makes the calling thread act as {@code strand}, and returns the one that it was. */
    public Strand become(Strand strand) {
        return strands.ofThisThread().become(strand);
    }

    @SuppressWarnings("EnumOrdinal")
    public long read(ClockKind kind) {
        Strand strand = strand();
        try {
            ClockLog opened = isLogged(strand, kind.ordinal()) ? clocks() : null;
            if (opened != null) {
                return opened.read(strand.series(kind.ordinal()), kind);
            }
        } catch (DamagedLogException e) {
            throw log.damaged(e);
        }
        return sources.nowNs(kind);
    }

    /** Whether this strand's next reading of the source with this {@link Strand#keyOf key} will be a logged one. */
    public boolean isReplaying(long key) {
        return reading(key, 0, (opened, series, own) -> opened.isReplaying(series) ? 1 : 0) == 1;
    }

    /** This strand's next reading of a source: the logged one, or else {@code own}, which is logged. */
    public long read(long key, long own) {
        return reading(key, own, ClockLog::read);
    }

    /** The same for a count that each process starts anew, such as its CPU time. It does not fall at a restart. */
    public long readGrowing(long key, long own) {
        return reading(key, own, ClockLog::readGrowing);
    }

    public long nextLong() {
        return Strand.mix(drawsOf(strand()).nextSeed());
    }

    @Override
    @DontInline
    public boolean claimDraws() {
        Runner runner = strands.ofThisThread();
        if (runner.worksForVmpi()) {
            return false;
        }
        runner.claim(drawsOf(runner.strand()));
        return true;
    }

    public UUID nextUuid() {
        Strand strand = strand();
        return seed().uuid(strand.id(), strand.draws().next());
    }

    /** The clock log, which is opened on first use; null if there is no room for it. */
    private @Nullable ClockLog clocks() {
        return clocks != null ? clocks : openClocks();
    }

    public Strands strands() {
        return strands;
    }

    private long reading(long key, long own, Reading way) {
        Runner runner = strands.ofThisThread();
        if (runner.worksForVmpi() || !isLogged(runner.strand(), key)) {
            return own;
        }
        try {
            ClockLog opened = clocks();
            return opened == null ? own : way.take(opened, runner.strand().series(key), own);
        } catch (DamagedLogException e) {
            throw log.damaged(e);
        }
    }

    public Prelude prelude() {
        return prelude;
    }

    /** The clock log, unless no process has used it. */
    @Nullable
    ClockLog clocksIfAny() {
        return hasClocks() ? clocks() : null;
    }

    /** Moves every reading into the journal, and returns its end. */
    long flushClocks() {
        try {
            ClockLog opened = clocksIfAny();
            return opened == null ? 0 : opened.flush();
        } catch (DamagedLogException e) {
            throw log.damaged(e);
        }
    }

    private boolean isLogged(Strand strand, long key) {
        return strands.isInStep(strand) && strand.logs(key);
    }

    private boolean hasClocks() {
        return log.ledger().has(Journal.CLOCKS);
    }

    private synchronized @Nullable ClockLog openClocks() {
        OwnWork.Mode before = OwnWork.begin();
        try {
            if (clocks == null && (!log.isStopped() || hasClocks())) {
                clocks = new ClockLog(log, sources, unneeded);
            }
        } catch (DiskFullException e) {
            log.stop(e);
        } finally {
            OwnWork.end(before);
        }
        return clocks;
    }

    private Draws drawsOf(Strand strand) {
        Draws draws = strand.draws();
        if (!draws.isSeeded()) {
            draws.seed(Strand.mix(seed().forGenerators() + strand.id()));
        }
        return draws;
    }

    private Seed seed() {
        Seed known = seed;
        return known != null ? known : openSeed();
    }

    /** Loads or draws the seed now, and not at its first use. */
    public void prepareSeed() {
        seed();
    }

    private synchronized Seed openSeed() {
        OwnWork.Mode before = OwnWork.begin();
        try {
            seed = seed == null ? Seed.of(log, sources.entropy()) : seed;
        } catch (DiskFullException e) {
            log.stop(e);
            seed = new Seed(sources.entropy());
        } catch (DamagedLogException e) {
            throw log.damaged(e);
        } finally {
            OwnWork.end(before);
        }
        return seed;
    }

    private interface Reading {
        long take(ClockLog clocks, Series series, long own);
    }
}
