package bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Phaser;

/**
 * The limit of each row of {@link Pt2pt}: threads that move the same bytes through {@link BareRing}s, with no MPI. The
 * arguments are the number of threads, the divisor of the steps, and "logged" to put all that is sent in a {@link BareLog}.
 */
public final class Bare {
    private static final int MIB = 1 << 20;
    private static final int PIECE = 32 << 10;
    private static final int WARM_UP = 3;
    private static final int ROUNDS = 7;

    private enum Traffic {
        PING_PONG,
        ONE_WAY,
        /** With a partner for each bit of the rank, in turn. */
        EXCHANGE,
        /** An exchange, and a local copy of as much. */
        ALL_TO_ALL,
        /** An exchange of halves, their sum, and an exchange of that. */
        REDUCE_HALVES
    }

    @SuppressWarnings("ArrayRecordComponent")
    private record Row(Traffic traffic, int bytes, int steps, BareRing[][] rings, List<String> names) {}

    private final int rank;
    private final int size;
    private final Phaser barrier;
    private final BareLog log;
    private final byte[] out = new byte[MIB];
    private final byte[] in = new byte[MIB];
    private final byte[][] local = new byte[2][MIB];
    private final double[][] halves = new double[2][MIB / 2 / Double.BYTES];

    private Bare(int rank, Phaser barrier, BareLog log) {
        this.rank = rank;
        this.size = barrier.getRegisteredParties();
        this.barrier = barrier;
        this.log = log;
    }

    public static void main(String[] args) {
        int size = Integer.parseInt(args[0]);
        List<Row> rows = rows(size, 50_000 / Integer.parseInt(args[1]));
        Phaser barrier = new Phaser(size);
        for (int i = 0; i < size; i++) {
            int rank = i;
            new Thread(() -> {
                        try (BareLog log = args.length > 2 ? new BareLog("bare-" + rank) : null) {
                            rows.forEach(new Bare(rank, barrier, log)::measure);
                        } catch (IOException e) {
                            throw new UncheckedIOException(e);
                        }
                    })
                    .start();
        }
    }

    private static List<Row> rows(int size, int steps) {
        Row exchange = row(Traffic.EXCHANGE, 8, steps, size, "allreduce_8B_us", "alltoall_8B_us");
        if (size > 2) {
            return List.of(exchange);
        }
        return List.of(
                exchange,
                row(Traffic.PING_PONG, 8, steps, size, "lat_8B_direct_us", "lat_8B_array_us", "lat_8B_anysource_us"),
                row(Traffic.ONE_WAY, 8, steps, size, "stream_8B_us", "bcast_8B_us"),
                row(Traffic.PING_PONG, 4096, steps / 10, size, "lat_4KiB_array_us"),
                row(Traffic.PING_PONG, MIB, 40, size, "lat_1MiB_array_us"),
                row(Traffic.ONE_WAY, MIB, 20, size, "bcast_1MiB_us", "bw_1MiB_direct_GBps"),
                row(Traffic.REDUCE_HALVES, MIB, 20, size, "allreduce_1MiB_us"),
                row(Traffic.ALL_TO_ALL, MIB, 20, size, "alltoall_1MiB_us"));
    }

    private static Row row(Traffic traffic, int bytes, int steps, int size, String... names) {
        BareRing[][] rings = new BareRing[size][size];
        for (BareRing[] from : rings) Arrays.setAll(from, to -> new BareRing(Math.min(bytes, PIECE)));
        return new Row(traffic, bytes, steps, rings, List.of(names));
    }

    private void measure(Row row) {
        double[] rounds = new double[ROUNDS];
        for (int round = -WARM_UP; round < ROUNDS; round++) {
            barrier.arriveAndAwaitAdvance();
            long start = System.nanoTime();
            for (int i = 0; i < row.steps; i++) step(row);
            if (round >= 0) rounds[round] = (System.nanoTime() - start) / 1e3 / row.steps;
        }
        Arrays.sort(rounds);
        double micros = rounds[ROUNDS / 2] / (row.traffic == Traffic.PING_PONG ? 2 : 1);
        for (String name : row.names) {
            double value = name.endsWith("GBps") ? row.bytes / micros / 1e3 : micros;
            if (rank == 0) System.out.printf(Locale.ROOT, "%s %.4f%n", name, value);
        }
    }

    private void step(Row row) {
        int bytes = row.bytes;
        switch (row.traffic) {
            case PING_PONG -> {
                move(row, 1 - rank, bytes * (1 - rank), bytes * rank);
                move(row, 1 - rank, bytes * rank, bytes * (1 - rank));
            }
            case ONE_WAY -> move(row, 1 - rank, bytes * (1 - rank), bytes * rank);
            case EXCHANGE -> {
                for (int bit = 1; bit < size; bit <<= 1) move(row, rank ^ bit, bytes, bytes);
            }
            case ALL_TO_ALL -> {
                System.arraycopy(local[0], 0, local[1], 0, bytes);
                move(row, 1 - rank, bytes, bytes);
            }
            case REDUCE_HALVES -> {
                move(row, 1 - rank, bytes / 2, bytes / 2);
                add(halves[0], halves[1]);
                move(row, 1 - rank, bytes / 2, bytes / 2);
            }
        }
    }

    @SuppressWarnings("ThreadPriorityCheck")
    private void move(Row row, int peer, int toSend, int toReceive) {
        int piece = Math.min(row.bytes, PIECE);
        for (int logged = 0; log != null && logged < toSend; logged += piece) log.append(out, logged, piece);
        BareRing to = row.rings[rank][peer];
        BareRing from = row.rings[peer][rank];
        for (int sent = 0, received = 0; sent < toSend || received < toReceive; ) {
            if (sent < toSend && to.offer(out, sent)) sent += piece;
            else if (received < toReceive && from.poll(in, received)) received += piece;
            else if (size > 2) Thread.yield();
            else Thread.onSpinWait();
        }
    }

    private static void add(double[] left, double[] right) {
        for (int i = 0; i < right.length; i++) right[i] += left[i];
    }
}
