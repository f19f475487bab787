package programs.everyday;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.RuntimeMXBean;
import java.math.BigInteger;
import java.net.InetAddress;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ForkJoinPool;
import java.util.function.LongSupplier;
import mpi.MPI;

/** Facts of the process, and secure random numbers. */
final class ProcessFacts {
    /** First used after the set-up. */
    private static final class Late {
        static final String STARTED = System.nanoTime() + " " + new Random().nextLong();
    }

    private ProcessFacts() {}

    static void addTo(Map<String, Callable<Object>> cases) {
        Runtime runtime = Runtime.getRuntime();
        RuntimeMXBean jvm = ManagementFactory.getRuntimeMXBean();
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        LongSupplier free = runtime::freeMemory;
        SecureRandom secure = new SecureRandom();
        Random asPlain = secure;
        cases.put("pid", () -> List.of(ProcessHandle.current().pid(), jvm.getPid(), jvm.getName(), jvm.getStartTime()));
        cases.put("start", () -> ProcessHandle.current().info().startInstant());
        cases.put("usage", () -> ManagementFactory.getMemoryMXBean().getHeapMemoryUsage());
        cases.put("itself", () -> ProcessHandle.of(jvm.getPid()).orElseThrow().equals(ProcessHandle.current()));
        cases.put("host", () -> List.of(InetAddress.getLocalHost().getHostName(), MPI.getProcessorName()));
        cases.put("cores", () -> List.of(runtime.availableProcessors(), ForkJoinPool.getCommonPoolParallelism()));
        cases.put(
                "memory",
                () -> List.of(
                        free.getAsLong(),
                        runtime.totalMemory(),
                        system.getFreeMemorySize(),
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed()));
        cases.put("cpu", () -> ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime());
        cases.put(
                "times",
                () -> List.of(
                        system.getProcessCpuTime(),
                        system.getSystemLoadAverage(),
                        jvm.getUptime(),
                        ProcessHandle.current().info().totalCpuDuration()));
        cases.put(
                "secure",
                () -> List.of(
                        secure.nextLong(),
                        asPlain.nextGaussian(),
                        secure.ints(3).sum(),
                        new BigInteger(70, secure),
                        Arrays.toString(new SecureRandom().generateSeed(3))));
        cases.put("an initialiser", () -> Late.STARTED);
    }
}
