package vmpi.pessimist.agent;

import static java.util.Objects.requireNonNull;

import java.lang.instrument.Instrumentation;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import vmpi.control.Supervisor;
import vmpi.timer.Timer;
import vmpi.vprotocol.capture.strand.Capture;
import vmpi.vprotocol.log.RankLog;

/** This process's one {@link Capture}, which rewritten classes can reach only through a static. */
public final class ProcessCapture {
    private static volatile @Nullable Capture capture;
    private static @Nullable Instrumentation instrumentation;

    private ProcessCapture() {}

    /** Makes it on the first call, whose thread is the first strand. */
    public static synchronized Capture open(RankLog log, Timer timer) {
        Capture opened = capture;
        if (opened == null) {
            opened = new Capture(
                    log, new Capture.Sources(timer, ProcessCapture::epochNs, () -> Entropy.SOURCE.nextLong()));
            capture = opened;
        }
        return opened;
    }

    /** Rewrites each of the program's classes that is loaded from now on. */
    public static synchronized void install(RankLog log, Supervisor supervisor, Instrumentation given) {
        open(log, System::nanoTime);
        instrumentation = given;
        given.addTransformer(new ProgramTransformer(supervisor));
    }

    static Capture get() {
        return requireNonNull(capture);
    }

    static synchronized Instrumentation instrumentation() {
        return requireNonNull(instrumentation);
    }

    private static long epochNs() {
        Instant now = Instant.now();
        return TimeUnit.SECONDS.toNanos(now.getEpochSecond()) + now.getNano();
    }

    /** Slow to load, and needed once in a rank's life. */
    private static final class Entropy {
        static final SecureRandom SOURCE = new SecureRandom();
    }
}
