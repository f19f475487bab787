package vmpi.vprotocol.replay;

import java.util.concurrent.TimeUnit;

/**
 * How far a rank goes when a round sends it on, because another waits for it. That one may wait for the last of a thousand sends, and
 * each stop takes about 2 ms. So a rank that is sent on again and again goes twice as many save points each time.
 */
final class Strides {
    /** The rank's save points may suddenly lie far apart. */
    static final long LONGEST_NS = TimeUnit.MILLISECONDS.toNanos(20);

    private static final int LONGEST = 1 << 20;

    private int stride;
    private int left;
    private long beganNs;

    void begin(long nowNs) {
        stride = Math.min(LONGEST, Math.max(1, 2 * stride));
        left = stride;
        beganNs = nowNs;
    }

    /** Returns whether the rank goes past the save point that it has reached. */
    boolean passes(long nowNs) {
        left = nowNs - beganNs < LONGEST_NS ? Math.max(0, left - 1) : 0;
        return left > 0;
    }

    /** The round is over, or the rank has had to wait itself. In longer strides two ranks might overtake each other for ever. */
    void reset() {
        stride = 0;
        left = 0;
    }
}
