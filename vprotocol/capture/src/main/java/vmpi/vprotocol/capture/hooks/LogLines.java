package vmpi.vprotocol.capture.hooks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import vmpi.vprotocol.capture.strand.Strand;

/** What {@code java.util.logging} and other loggers put into a line by themselves. */
public final class LogLines {
    private static final long TIME = Strand.keyOf("record time");
    private static final long NUMBER = Strand.keyOf("record number");
    private static final long THREAD_ID = Strand.keyOf("thread id");
    private static final long THREAD_NAME = Strand.keyOf("thread name");
    private static final int LONGEST_NAME = 1 << 16;

    private LogLines() {}

    /** Stands in for {@code Instant.now}. */
    public static Instant now() {
        return Instant.ofEpochSecond(0, FactHooks.gauge(ProcessCapture.epochNs(), TIME));
    }

    /** Stands in for the count of records. A process that starts from a checkpoint has not made the earlier ones. */
    public static long nextNumber(AtomicLong counter) {
        long number = FactHooks.gauge(counter.getAndIncrement(), NUMBER);
        counter.accumulateAndGet(number + 1, Math::max);
        return number;
    }

    /** A thread's id counts all threads before it, and a task may run on any thread. */
    public static long threadId(long own) {
        return FactHooks.gauge(own, THREAD_ID);
    }

    /** A kill can leave part of a name in the log. Its checksum then fails, and the line had not been written. */
    public static String threadName(String own) {
        if (ProcessCapture.STRANDS.isFirst(ProcessCapture.STRANDS.current())) {
            return own;
        }
        byte[] bytes = own.getBytes(UTF_8);
        long summary = FactHooks.gauge((long) Arrays.hashCode(bytes) << Integer.SIZE | bytes.length, THREAD_NAME);
        bytes = Arrays.copyOf(bytes, Math.floorMod((int) summary, LONGEST_NAME));
        LoggedBytes.read(THREAD_NAME, bytes);
        return Arrays.hashCode(bytes) == (int) (summary >>> Integer.SIZE) ? new String(bytes, UTF_8) : own;
    }
}
