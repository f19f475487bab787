package vmpi.vprotocol.capture.hooks;

import java.lang.management.MemoryUsage;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.capture.strand.FirstProcess.Name;
import vmpi.vprotocol.capture.strand.FirstProcess.Quantity;
import vmpi.vprotocol.capture.strand.Strand;

/**
 * Facts of the process. Each method is given what the JDK has answered, and returns what the program is to see. What is
 * constant in one process stays that of the rank's first; what varies is logged.
 */
public final class FactHooks {
    static final long CPU_DURATION = Strand.keyOf("totalCpuDuration");
    private static final long MEMORY = Strand.keyOf("memory usage");
    private static final long SUM = Strand.keyOf("sum");

    private FactHooks() {}

    public static int processors(int own) {
        return (int) first(Quantity.PROCESSORS, own);
    }

    /** The ids of other processes stay as they are. */
    public static long pid(long pid) {
        return pid == ProcessHandle.current().pid() ? first(Quantity.PID, pid) : pid;
    }

    /** Turns the id that the program has been told is its own into the true one. */
    public static long truePid(long pid) {
        long own = ProcessHandle.current().pid();
        return pid == first(Quantity.PID, own) ? own : pid;
    }

    public static long jvmStartMs(long own) {
        return first(Quantity.JVM_START_MS, own);
    }

    /** The JVM's name begins with its process id, and goes on with {@code @} and its host. */
    public static String jvmName(String own) {
        String name = first(Name.JVM, own);
        return first(Quantity.PID, ProcessHandle.current().pid()) + name.substring(name.indexOf('@'));
    }

    public static String processorName(String own) {
        return first(Name.MPI_PROCESSOR, own);
    }

    /** After a move the address is the new host's, since a socket could be bound to no other. */
    public static InetAddress localHost(InetAddress own) throws UnknownHostException {
        String name = first(Name.HOST, own.getHostName());
        return name.equals(own.getHostName()) ? own : InetAddress.getByAddress(name, own.getAddress());
    }

    public static long gauge(long own, long key) {
        ProcessCapture.Installed installed = ProcessCapture.find();
        return installed == null ? own : installed.capture().read(key, own);
    }

    public static int gauge(int own, long key) {
        return (int) gauge((long) own, key);
    }

    public static double gauge(double own, long key) {
        return Double.longBitsToDouble(gauge(Double.doubleToRawLongBits(own), key));
    }

    /** A time that the process or the calling thread has spent. A negative one means that it is not known. */
    public static long spent(long own, long key) {
        return spentBy(Thread.currentThread().getId(), own, key);
    }

    public static long spentBy(long threadId, long own, long key) {
        return own < 0
                ? gauge(own, key)
                : ProcessCapture.get().capture().readGrowing(key, own + EarlierTimes.of(key, threadId));
    }

    public static Optional<Duration> cpuDuration(Optional<Duration> own) {
        return own.map(time -> Duration.ofNanos(spent(time.toNanos(), CPU_DURATION)));
    }

    /** The start times of other processes stay as they are. */
    public static Optional<Instant> processStart(Optional<Instant> own) {
        return own.equals(ProcessHandle.current().info().startInstant())
                ? own.map(start -> Instant.ofEpochMilli(first(Quantity.PROCESS_START_MS, start.toEpochMilli())))
                : own;
    }

    /** A kill can leave some of the numbers unlogged, and the class refuses a set that does not fit together. */
    public static @Nullable MemoryUsage memoryUsage(@Nullable MemoryUsage own) {
        if (own == null) {
            return null;
        }
        long max = gauge(own.getMax(), MEMORY);
        long committed = Math.min(gauge(own.getCommitted(), MEMORY), max < 0 ? Long.MAX_VALUE : max);
        long used = Math.min(gauge(own.getUsed(), MEMORY), committed);
        return new MemoryUsage(gauge(own.getInit(), MEMORY), used, committed, max);
    }

    /** The value of a {@code DoubleAdder} or {@code DoubleAccumulator}, whose last bits depend on timing. */
    public static double sum(double own) {
        return gauge(own, SUM);
    }

    private static long first(Quantity fact, long own) {
        ProcessCapture.Installed installed = ProcessCapture.find();
        return installed == null ? own : installed.first().get(fact, own);
    }

    private static String first(Name fact, String own) {
        ProcessCapture.Installed installed = ProcessCapture.find();
        return installed == null ? own : installed.first().get(fact, own);
    }
}
