package vmpi.vprotocol.capture.hooks;

import static java.util.Objects.requireNonNull;

import java.security.SecureRandom;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import vmpi.process.ProcessRuntime;
import vmpi.timer.Timer;
import vmpi.vprotocol.capture.strand.Capture;
import vmpi.vprotocol.capture.strand.FirstProcess;
import vmpi.vprotocol.capture.strand.StrandCopies;
import vmpi.vprotocol.capture.strand.Strands;
import vmpi.vprotocol.log.RankLog;

/**
 * The part of the {@link ProcessRuntime} that the hooks use. Rewritten classes can reach it only through statics, which
 * are constants so that the JIT can fold them. The thread that first uses this class runs the first strand.
 */
public final class ProcessCapture {
    /**
     * What the hooks need, once the rank's log is open.
     *
     * @param threadLocalRandom makes {@code ThreadLocalRandom} draw from the strands, unless that has been done
     */
    record Installed(Capture capture, FirstProcess first, Coverage coverage, Runnable threadLocalRandom) {}

    private static final ProcessCapture CURRENT =
            ProcessRuntime.current().part(ProcessCapture.class, ProcessCapture::new);

    static final Strands STRANDS = CURRENT.strands;

    private final Strands strands = new Strands();
    private volatile @Nullable Installed installed;

    private ProcessCapture() {}

    /** The id of the strand that this thread is running. It is the same in every process of the rank. */
    public static long strandId() {
        return STRANDS.current().id();
    }

    /** The thread-local in which each thread has its {@code Runner}. */
    public static Object strandsOfThreads() {
        return StrandCopies.threadLocalOf(STRANDS);
    }

    public static boolean beganInFormat1() {
        return get().first().beganInFormat1();
    }

    /** Makes the capture for this process's strands. */
    public static Capture open(RankLog log, Timer timer) {
        Capture.Sources sources = new Capture.Sources(
                timer, ProcessCapture::epochNs, System::currentTimeMillis, () -> Entropy.SOURCE.nextLong());
        return new Capture(log, sources, STRANDS);
    }

    /** From now on the hooks log what they return. */
    public static void install(RankLog log, Capture capture, Coverage coverage, Runnable threadLocalRandom) {
        FirstProcess first = new FirstProcess(log, System.currentTimeMillis());
        CURRENT.installed = new Installed(capture, first, coverage, threadLocalRandom);
    }

    /** Loads or draws the rank's seed now, and not at its first use. */
    public static void prepareSeed() {
        get().capture().prepareSeed();
    }

    /** For the hooks in the program's classes, which are rewritten only once it is there. */
    static Installed get() {
        return requireNonNull(CURRENT.installed);
    }

    /** For the hooks in the JDK's classes, which may run before the log is open, or with no room for one. */
    static @Nullable Installed find() {
        return CURRENT.installed;
    }

    static long epochNs() {
        Instant now = Instant.now();
        return TimeUnit.SECONDS.toNanos(now.getEpochSecond()) + now.getNano();
    }

    /** Slow to load, and needed once in a rank's life. */
    private static final class Entropy {
        static final SecureRandom SOURCE = new SecureRandom();
    }
}
