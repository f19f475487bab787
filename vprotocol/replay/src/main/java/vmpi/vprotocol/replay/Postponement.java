package vmpi.vprotocol.replay;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import vmpi.control.Supervisor;
import vmpi.mca.Units;
import vmpi.timer.Timer;
import vmpi.vprotocol.image.jvm.Obstacle;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.Quota;

/** What keeps a rank from saving an image. The user is told once, unless it passes soon. */
final class Postponement {
    private static final long SHORT_SILENCE_NS = TimeUnit.SECONDS.toNanos(2);

    /** A rank that has waited in one call for long has had few tries, which prove little. */
    private static final long LONG_SILENCE_NS = TimeUnit.SECONDS.toNanos(30);

    private static final int FEW_TRIES = 16;

    private final RankLog log;
    private final Supervisor supervisor;
    private final Timer timer;
    private final long startedNs;
    private final long writtenAtStart;

    private volatile String obstacle = "";
    private long sinceNs;
    private int tries;
    private boolean reported;

    Postponement(RankLog log, Supervisor supervisor, Timer timer) {
        this.log = log;
        this.supervisor = supervisor;
        this.timer = timer;
        this.startedNs = timer.nowNs();
        this.writtenAtStart = log.writtenBytes();
    }

    /** Empty if the last try has succeeded. Any thread may ask. */
    String obstacle() {
        return obstacle;
    }

    void end() {
        obstacle = "";
    }

    /** A try has failed. If that is {@code urgent}, the user is told at once. */
    void note(Obstacle found, boolean urgent) {
        long nowNs = timer.nowNs();
        sinceNs = obstacle.isEmpty() ? nowNs : sinceNs;
        tries = obstacle.isEmpty() ? 1 : tries + 1;
        obstacle = String.valueOf(found.getMessage());
        if (!reported && (urgent || nowNs - sinceNs > (tries > FEW_TRIES ? SHORT_SILENCE_NS : LONG_SILENCE_NS))) {
            reported = true;
            supervisor.warn("rank " + log.rank() + " cannot save an image: " + obstacle
                    + ".\nIts logs protect it, and it tries again. " + describeRoom(nowNs));
        }
    }

    /** It is the senders' logs that cannot be trimmed, but this rank's own stands for them. */
    private String describeRoom(long nowNs) {
        Quota quota = log.quota();
        double bytesPerNs = (log.writtenBytes() - writtenAtStart) / (double) Math.max(1, nowNs - startedNs);
        String name = "the quota of " + Units.bytes(quota.limitBytes());
        if (bytesPerNs == 0) {
            return "So far they do not grow towards " + name + ".";
        }
        Duration left = Duration.ofNanos((long) ((quota.limitBytes() - log.retainedBytes()) / bytesPerNs));
        return "At their present growth " + name + " lasts for another " + Units.roughly(left) + ".";
    }
}
