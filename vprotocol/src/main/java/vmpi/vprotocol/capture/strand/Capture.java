package vmpi.vprotocol.capture.strand;

import java.util.UUID;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import vmpi.timer.Timer;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.DiskFullException;

/**
 * One rank's clocks and random numbers, as each of its strands sees them. The thread that makes it is the first strand.
 * Nothing is stored until it is first needed. Any thread may call it.
 */
public final class Capture {
    /** Where live values come from. */
    public record Sources(Timer timer, LongSupplier epochNs, LongSupplier entropy) {}

    private final RankLog log;
    private final Sources sources;

    @SuppressWarnings("ThreadLocalUsage") // One JVM may hold many ranks.
    private final ThreadLocal<Strand> strands = new Strands();

    private volatile @Nullable ClockLog clocks;
    private volatile @Nullable Seed seed;

    public Capture(RankLog log, Sources sources) {
        this.log = log;
        this.sources = sources;
        strands.set(new Strand(0));
    }

    public Strand strand() {
        return strands.get();
    }

    /** Makes the calling thread act as {@code strand}, and returns the one that it was. */
    public Strand become(Strand strand) {
        Strand before = strands.get();
        strands.set(strand);
        return before;
    }

    public long read(ClockKind kind) {
        try {
            ClockLog opened = clocks();
            if (opened != null) {
                return opened.read(strand().series(kind), kind);
            }
        } catch (DamagedLogException e) {
            throw log.damaged(e);
        }
        return kind.monotonic ? sources.timer().nowNs() : sources.epochNs().getAsLong();
    }

    public long nextLong() {
        return strand().nextLong(seed().forGenerators());
    }

    public UUID nextUuid() {
        Strand strand = strand();
        return seed().uuid(strand.id, strand.nextDraw());
    }

    /** The clock log, which is opened on first use; null if there is no room for it. */
    @Nullable
    ClockLog clocks() {
        return clocks != null ? clocks : openClocks();
    }

    boolean hasClocks() {
        return log.ledger().has(Journal.CLOCKS);
    }

    private synchronized @Nullable ClockLog openClocks() {
        try {
            if (clocks == null && (!log.isStopped() || hasClocks())) {
                clocks = new ClockLog(log, sources.timer(), sources.epochNs());
            }
        } catch (DiskFullException e) {
            log.stop(e);
        }
        return clocks;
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
        try {
            seed = seed == null ? Seed.of(log, sources.entropy()) : seed;
        } catch (DiskFullException e) {
            log.stop(e);
            seed = new Seed(sources.entropy());
        } catch (DamagedLogException e) {
            throw log.damaged(e);
        }
        return seed;
    }

    /** A new thread's strand is made by its parent, as that constructs it. */
    private static final class Strands extends InheritableThreadLocal<Strand> {
        @Override
        protected Strand initialValue() {
            return new Strand(Thread.currentThread().getName().hashCode());
        }

        /** Pools and libraries start threads when they see fit, and so must not count at the program's own sites. */
        @Override
        protected Strand childValue(Strand parent) {
            return parent.child(StackWalker.getInstance()
                    .walk(frames -> frames.filter(frame -> !frame.getClassName().startsWith("java.lang.Thread"))
                            .skip(1)
                            .limit(2)
                            .mapToLong(frame -> frame.getClassName().hashCode() * 31L
                                    + frame.getMethodName().hashCode())
                            .reduce(0, (site, frame) -> site * 31 + frame)));
        }
    }
}
