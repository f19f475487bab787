package vmpi.senderbased;

import java.util.concurrent.TimeUnit;
import vmpi.timer.Timer;

/**
 * How often a rank looks at the logs that it watches. A watch of a peer that never sends lasts for the rest of the job, and a
 * replacement has one for nearly every rank. So once its looks find nothing, they take only a small share of its waiting.
 */
final class WatchPace {
    static final int EAGER_LOOKS = 64;
    static final int REST_FACTOR = 50;

    /** Far less than it takes for a quiet job to be suspected of a deadlock. */
    static final long LONGEST_REST_NS = TimeUnit.MILLISECONDS.toNanos(20);

    private final Timer timer;
    private int emptyLooks;
    private long beganNs;
    private long nextNs;

    WatchPace(Timer timer) {
        this.timer = timer;
    }

    /** Returns false if it is too soon for another look. */
    boolean beginLook() {
        beganNs = timer.nowNs();
        return emptyLooks < EAGER_LOOKS || beganNs - nextNs >= 0;
    }

    void endEmptyLook() {
        long nowNs = timer.nowNs();
        emptyLooks = Math.min(emptyLooks + 1, EAGER_LOOKS);
        nextNs = nowNs + Math.min(LONGEST_REST_NS, REST_FACTOR * (nowNs - beganNs));
    }

    /** Something has been found, or may just have been lost. */
    void hurry() {
        emptyLooks = 0;
    }
}
