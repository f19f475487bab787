package vmpi.vprotocol.replay;

import java.util.concurrent.TimeUnit;

/**
 * Tells when a save should no longer wait for the end of a blocking call. A rank that serves a window may stay in one for the whole job,
 * while its peers' logs fill with what it has received. Inside a call a save is more often postponed, so a short one is waited for.
 */
final class LongCall {
    private static final long LONG_NS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final int MANY_STEPS = 32;

    private long call = -1;
    private long sinceNs;
    private long steps;

    /** The current call is long again only after as many steps as at first. */
    void forget() {
        call = -1;
    }

    /** A save point has been woken inside the MPI call with this number. Returns whether that call is a long one. */
    boolean onStep(long number, long nowNs) {
        if (number != call) {
            call = number;
            sinceNs = nowNs;
            steps = 0;
        }
        return ++steps >= MANY_STEPS && nowNs - sinceNs >= LONG_NS;
    }
}
