package bench;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Locale;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/**
 * Latency, bandwidth and collectives, as "name value" lines; each is the median of 7 rounds. On more than two ranks it
 * times only a small allReduce. The argument divides the number of steps, for slow transports; with 0 it only starts and ends.
 * With "cold" it times a job's first messages, and with "steady" many GiB of long ones; those figures are means.
 */
public final class Pt2pt {
    private static final int MIB = 1 << 20;
    private static final int WARM_UP = 3;
    private static final int ROUNDS = 7;

    private interface Step {
        void run() throws MPIException;
    }

    private final Intracomm world = MPI.COMM_WORLD;
    private final int rank = world.getRank();
    private final int peer = 1 - rank;

    private final boolean oneRound;

    private Pt2pt(boolean oneRound) throws MPIException {
        this.oneRound = oneRound;
    }

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        boolean means = !Character.isDigit(args[0].charAt(0));
        int scale = means ? 0 : Integer.parseInt(args[0]);
        if (args[0].equals("cold")) {
            new Pt2pt(true).cold();
        } else if (means) {
            new Pt2pt(true).steady();
        } else if (scale > 0 && MPI.COMM_WORLD.getSize() == 2) {
            new Pt2pt(false).onTwoRanks(scale);
        } else if (scale > 0) {
            new Pt2pt(false).allReduce("8B", 1, 50_000 / scale);
        }
        MPI.Finalize();
    }

    private void cold() throws MPIException {
        latency("first_1MiB_us", new byte[MIB], MIB, peer, 200);
        latency("first_8B_us", new byte[8], 8, peer, 20_000);
    }

    private void steady() throws MPIException {
        latency("lat_1MiB_array_us", new byte[MIB], MIB, peer, 10_240);
        report("bw_1MiB_direct_GBps", MIB / secondsPerMessage(MIB, 16, 256) / 1e9);
        collectives("1MiB", MIB / Double.BYTES, 4096);
    }

    private void onTwoRanks(int scale) throws MPIException {
        latency("lat_8B_direct_us", MPI.newByteBuffer(8), 8, peer, 50_000 / scale);
        latency("lat_8B_array_us", new byte[8], 8, peer, 50_000 / scale);
        latency("lat_8B_anysource_us", MPI.newByteBuffer(8), 8, MPI.ANY_SOURCE, 50_000 / scale);
        latency("lat_4KiB_array_us", new byte[4096], 4096, peer, 5_000 / scale);
        latency("lat_1MiB_array_us", new byte[MIB], MIB, peer, 40);
        report("bw_1MiB_direct_GBps", MIB / secondsPerMessage(MIB, 16, 4) / 1e9);
        report("stream_8B_us", 1e6 * secondsPerMessage(8, 64, 2000 / scale));
        collectives("8B", 1, 50_000 / scale);
        collectives("1MiB", MIB / Double.BYTES, 20);
    }

    private void latency(String name, Object buffer, int bytes, int source, int steps) throws MPIException {
        double seconds = secondsPer(steps, () -> {
            if (rank == 0) world.send(buffer, bytes, MPI.BYTE, peer, 1);
            world.recv(buffer, bytes, MPI.BYTE, source, 1);
            if (rank == 1) world.send(buffer, bytes, MPI.BYTE, peer, 1);
        });
        report(name, 1e6 * seconds / 2);
    }

    private double secondsPerMessage(int bytes, int window, int steps) throws MPIException {
        ByteBuffer[] buffers = new ByteBuffer[window];
        Arrays.setAll(buffers, i -> MPI.newByteBuffer(bytes));
        Request[] requests = new Request[window];
        byte[] ack = new byte[1];
        return secondsPer(steps, () -> {
                    for (int i = 0; i < window; i++) {
                        requests[i] = rank == 0
                                ? world.iSend(buffers[i], bytes, MPI.BYTE, peer, 2)
                                : world.iRecv(buffers[i], bytes, MPI.BYTE, peer, 2);
                    }
                    Request.waitAll(requests);
                    if (rank == 0) world.recv(ack, 1, MPI.BYTE, peer, 3);
                    else world.send(ack, 1, MPI.BYTE, peer, 3);
                })
                / window;
    }

    private void collectives(String size, int count, int steps) throws MPIException {

        double[] in = new double[2 * count];
        double[] out = new double[2 * count];
        allReduce(size, count, steps);
        report("bcast_" + size + "_us", 1e6 * secondsPer(steps, () -> world.bcast(in, count, MPI.DOUBLE, 0)));
        report(
                "alltoall_" + size + "_us",
                1e6 * secondsPer(steps, () -> world.allToAll(in, count, MPI.DOUBLE, out, count, MPI.DOUBLE)));
    }

    private void allReduce(String size, int count, int steps) throws MPIException {

        double[] in = new double[count];
        double[] out = new double[count];
        report(
                "allreduce_" + size + "_us",
                1e6 * secondsPer(steps, () -> world.allReduce(in, out, count, MPI.DOUBLE, MPI.SUM)));
    }

    private double secondsPer(int steps, Step step) throws MPIException {
        double[] rounds = new double[oneRound ? 1 : ROUNDS];
        for (int round = oneRound ? 0 : -WARM_UP; round < rounds.length; round++) {
            world.barrier();
            long start = System.nanoTime();
            for (int i = 0; i < steps; i++) step.run();
            if (round >= 0) rounds[round] = (System.nanoTime() - start) / 1e9 / steps;
        }
        Arrays.sort(rounds);
        return rounds[rounds.length / 2];
    }

    private void report(String name, double value) {
        if (rank == 0) System.out.printf(Locale.ROOT, "%s %.4f%n", name, value);
    }
}
