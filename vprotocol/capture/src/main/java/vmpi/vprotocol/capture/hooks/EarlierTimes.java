package vmpi.vprotocol.capture.hooks;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import vmpi.vprotocol.capture.strand.Strand;

/** The time that a rank had spent before the image from which this process has started. The program is told the sum. */
public final class EarlierTimes {
    private static final int UPTIME_MS = 0;
    private static final int PROCESS_NS = 1;
    private static final int THREAD_NS = 2;
    private static final int THREAD_USER_NS = 3;

    /** By the indexes above, what is added to this process's own times; and the thread whose times those are. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Earlier(long[] times, long threadId) {}

    private static volatile Earlier earlier = new Earlier(new long[THREAD_USER_NS + 1], 0);

    private EarlierTimes() {}

    /** The thread that saves the image calls it. */
    public static long[] save() {
        long[] totals = own();
        for (int i = 0; i < totals.length; i++) {
            totals[i] += earlier.times()[i];
        }
        return totals;
    }

    /** The thread that takes its place calls it. */
    public static void restore(long[] totals) {
        long[] times = own();
        for (int i = 0; i < times.length; i++) {
            times[i] = Math.max(0, totals[i] - times[i]);
        }
        earlier = new Earlier(times, Thread.currentThread().getId());
    }

    /** What to add to the result of the method with this {@link Strand#keyOf key}, which is about this thread if about any. */
    static long of(long key, long threadId) {
        Earlier known = earlier;
        if (key == Keys.UPTIME) {
            return known.times()[UPTIME_MS];
        } else if (key == Keys.PROCESS || key == FactHooks.CPU_DURATION) {
            return known.times()[PROCESS_NS];
        }
        boolean isUserTime = key == Keys.USER || key == Keys.CURRENT_USER;
        return threadId == known.threadId() ? known.times()[isUserTime ? THREAD_USER_NS : THREAD_NS] : 0;
    }

    private static long[] own() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return new long[] {
            ManagementFactory.getRuntimeMXBean().getUptime(),
            ProcessHandle.current()
                    .info()
                    .totalCpuDuration()
                    .orElse(Duration.ZERO)
                    .toNanos(),
            Math.max(0, threads.getCurrentThreadCpuTime()),
            Math.max(0, threads.getCurrentThreadUserTime())
        };
    }

    private static final class Keys {
        static final long UPTIME = Strand.keyOf("getUptime");
        static final long PROCESS = Strand.keyOf("getProcessCpuTime");
        static final long USER = Strand.keyOf("getThreadUserTime");
        static final long CURRENT_USER = Strand.keyOf("getCurrentThreadUserTime");
    }
}
