package bench;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** What a rank uses beside time on the wire, as "name value" lines. Arguments: what to measure, and its size. */
public final class Footprint {
    private final Intracomm world = MPI.COMM_WORLD;
    private final int rank = world.getRank();
    private final int peer = 1 - rank;

    private Footprint() throws MPIException {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        Footprint footprint = new Footprint();
        int size = Integer.parseInt(args[1]);
        switch (args[0]) {
            case "allocation" -> footprint.allocation(size);
            case "matching" -> footprint.matching(size);
            case "pingpong" -> footprint.timedPingPong(size);
            case "memory" -> footprint.memory(size, Integer.parseInt(args[2]));
            case "crowd" -> footprint.crowd(size);
            case "idle" -> footprint.idle(size);
            default -> throw new IllegalArgumentException(args[0]);
        }
        MPI.Finalize();
    }

    /** Collectives return nothing, whereas a receive returns a status. */
    private void allocation(int steps) throws MPIException {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        double[] data = new double[1];
        long bytes = 0;
        for (int round = 0; round < 3; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < steps; i++) {
                if (rank == 0) world.send(data, 1, MPI.DOUBLE, peer, 0);
                else world.recv(data, 1, MPI.DOUBLE, peer, 0);
                world.allReduce(data, 1, MPI.DOUBLE, MPI.SUM);
            }
            bytes = threads.getCurrentThreadAllocatedBytes() - before;
        }
        if (rank == 0) System.out.println("bytes " + bytes / (3.0 * steps));
    }

    /** Times a ping-pong behind so many messages that nobody has asked for, and then behind as many posted receives. */
    private void matching(int waiting) throws MPIException {
        ByteBuffer nothing = MPI.newByteBuffer(0);
        Request[] receives = new Request[waiting];
        for (int i = 0; i < waiting; i++) world.send(nothing, 0, MPI.BYTE, peer, 1 + i);
        report("unexpected_us", bestLatencyUs());
        for (int i = 0; i < waiting; i++) world.recv(nothing, 0, MPI.BYTE, peer, 1 + i);
        for (int i = 0; i < waiting; i++) receives[i] = world.iRecv(nothing, 0, MPI.BYTE, peer, 1 + i);
        report("posted_us", bestLatencyUs());
        for (int i = 0; i < waiting; i++) world.send(nothing, 0, MPI.BYTE, peer, 1 + i);
        Request.waitAll(receives);
    }

    private double bestLatencyUs() throws MPIException {
        double best = Double.MAX_VALUE;
        for (int round = 0; round < 30; round++) best = Math.min(best, pingPong(8, 50_000) / 50_000 / 2 * 1e6);
        return best;
    }

    private void timedPingPong(int steps) throws MPIException {
        double seconds = pingPong(8, steps);
        if (rank == 0) System.out.println("run_s " + seconds);
    }

    private void memory(int steps, int bytes) throws MPIException, IOException {
        pingPong(bytes, steps);
        long resident = peakResidentBytes();
        System.gc();
        long heap = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        System.out.println("heap_" + rank + " " + heap + "\nresident_" + rank + " " + resident);
    }

    private void crowd(int steps) throws MPIException, IOException {
        long[] out = new long[world.getSize()];
        long[] in = new long[world.getSize()];
        for (int i = 0; i < steps; i++) world.allToAll(out, 1, MPI.LONG, in, 1, MPI.LONG);
        long[] resident = {peakResidentBytes()};
        world.allReduce(resident, 1, MPI.LONG, MPI.MAX);
        report("resident", (double) resident[0]);
    }

    private void idle(int seconds) throws MPIException, InterruptedException {
        world.barrier();
        Duration before = processorTime();
        if (rank == 1) Thread.sleep(seconds * 1000L);
        world.barrier();
        report("percent", processorTime().minus(before).toMillis() / 10.0 / seconds);
    }

    private double pingPong(int bytes, int steps) throws MPIException {
        byte[] data = new byte[bytes];
        long start = System.nanoTime();
        for (int i = 0; i < steps; i++) {
            if (rank == 0) world.send(data, bytes, MPI.BYTE, peer, 0);
            world.recv(data, bytes, MPI.BYTE, peer, 0);
            if (rank == 1) world.send(data, bytes, MPI.BYTE, peer, 0);
        }
        return (System.nanoTime() - start) / 1e9;
    }

    private static Duration processorTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    private static long peakResidentBytes() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmHWM"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
                .sum();
    }

    private void report(String name, double value) {
        if (rank == 0) System.out.println(name + " " + value);
    }
}
