package vmpi.rank;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import vmpi.jit.DontInline;
import vmpi.pml.Gate;
import vmpi.pml.Idler;

/**
 * Spins, then yields, then sleeps. Nothing wakes a sleeping thread, so each sleep is a small share of the time waited
 * so far. With more ranks than cores it never spins: the peer that it waits for may need this core. It then
 * sleeps longer too, since each waking takes a thirtieth of a millisecond from the ranks that work.
 */
final class Backoff implements Idler {
    private static final int SPINS = 2_000;
    private static final int LINGERING_SPINS = 256;
    private static final int HOLDING_SPINS = 32;
    private static final int LINGERING_YIELDS = 32;
    private static final int YIELDS = 10_000;
    private static final int OVERSUBSCRIBED_YIELDS = 500;
    private static final long SHORTEST_NAP_NS = TimeUnit.MICROSECONDS.toNanos(20);
    private static final long LONG_NAP_NS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long NAP_GROWTH_NS = TimeUnit.MICROSECONDS.toNanos(2);
    /** With many ranks for each core, a nap grows on to this many long ones, and so many times as fast. */
    private static final int MOST_LONG_NAPS = 8;

    private static final Runnable YIELD = Thread::yield;

    private final Gate gate;
    private final boolean oversubscribed;
    private final int spins;
    private final int lingerRounds;
    private final int roundsBeforeNaps;
    private final long longestNapNs;
    private final Runnable nap = this::nap;
    private Runnable onLongWait = () -> {};
    private volatile long napNs;

    Backoff(Gate gate, int ranks, int cores) {
        this.gate = gate;
        this.oversubscribed = ranks > cores;
        this.longestNapNs = LONG_NAP_NS * Math.min(MOST_LONG_NAPS, Math.max(1, ranks / Math.max(1, cores)));
        this.spins = oversubscribed ? 0 : SPINS;
        this.lingerRounds = oversubscribed ? LINGERING_YIELDS : LINGERING_SPINS;
        this.roundsBeforeNaps = spins + (oversubscribed ? OVERSUBSCRIBED_YIELDS : YIELDS);
    }

    /** Runs {@code action} before each long nap. */
    void onLongWait(Runnable action) {
        onLongWait = action;
    }

    @Override
    public void idle(int rounds) {
        if (rounds < spins && !gate.isContended()) {
            Thread.onSpinWait();
        } else {
            rest(rounds);
        }
    }

    @Override
    public boolean linger(int rounds) {
        if (rounds >= lingerRounds || gate.isContended()) {
            return false;
        }
        if (oversubscribed) {
            YIELD.run();
        } else {
            Thread.onSpinWait();
        }
        return true;
    }

    @Override
    public void holdOff() {
        for (int spin = 0; spin < HOLDING_SPINS && !oversubscribed; spin++) {
            Thread.onSpinWait();
        }
    }

    @DontInline
    private void rest(int rounds) {
        if (rounds < roundsBeforeNaps) {
            gate.stepAside(YIELD);
        } else {
            long grownNs = SHORTEST_NAP_NS + (rounds - roundsBeforeNaps) * NAP_GROWTH_NS;
            napNs = Math.min(longestNapNs, grownNs + Math.max(0, grownNs - LONG_NAP_NS) * MOST_LONG_NAPS);
            if (grownNs >= LONG_NAP_NS) {
                onLongWait.run();
            }
            gate.stepAside(nap);
        }
    }

    @Override
    public void missed() {
        if (oversubscribed) {
            YIELD.run();
        }
    }

    @Override
    public void awaitLog(int rounds) {
        if (rounds < OVERSUBSCRIBED_YIELDS) {
            YIELD.run();
        } else {
            onLongWait.run();
            Gate.nap(LONG_NAP_NS);
        }
    }

    @Override
    public void pause() {
        LockSupport.parkNanos(LONG_NAP_NS / 10);
    }

    private void nap() {
        Gate.nap(napNs);
    }
}
