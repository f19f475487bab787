package programs.images;

import java.io.BufferedWriter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import programs.Hold;

/**
 * Takes small steps, each with a sum over all ranks and a line in a file. Arguments: steps, milliseconds for each, and
 * perhaps a quirk: a {@code socket}, a {@code thread} or a {@code timer} with a waiting task that rank 0 has for the first half, a {@code race} that no log can
 * replay, a {@code synchronous} send that waits to the end, or {@code spawn} for sums that go over a child too, which checks a published name.
 */
public final class Stroller {
    private static final List<AutoCloseable> RESOURCES = new ArrayList<>();

    private Stroller() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        int steps = Integer.parseInt(args[0]);
        String quirk = args.length > 2 ? args[2] : "";
        Intracomm all = quirk.contains("spawn") ? family(args) : MPI.COMM_WORLD;
        int rank = all.getRank();
        if (rank == 0) {
            acquire(quirk);
        }
        Request waiting = quirk.contains("synchronous")
                ? all.isSend(MPI.newIntBuffer(1).put(0, steps), 1, MPI.INT, 1 - rank, 0)
                : MPI.REQUEST_NULL;
        StringBuilder history = new StringBuilder();
        Path path = Path.of("stroll-" + rank);
        try (BufferedWriter file = Files.newBufferedWriter(path)) {
            for (int step = 1; step <= steps; step++) {
                Thread.sleep(Integer.parseInt(args[1]));
                long[] sum = {quirk.contains("race") ? race() : (long) step * rank};
                all.allReduce(sum, 1, MPI.LONG, MPI.SUM);
                String line = "step " + step + ": " + sum[0] + "\n";
                history.append(line);
                file.write(line);
                System.out.print(rank == 0 ? line : "");
                while (step == steps / 2 && !RESOURCES.isEmpty()) {
                    RESOURCES.remove(0).close();
                }
            }
        }
        if (!Files.readString(path).contentEquals(history)
                || (quirk.contains("spawn") && Intracomm.lookupName("stroll").isEmpty())) {
            throw new AssertionError(path + " mixes two executions");
        }
        if (quirk.contains("synchronous")) {
            int[] got = {0};
            all.recv(got, 1, MPI.INT, 1 - rank, 0);
            waiting.waitFor();
            System.out.print(rank == 0 ? "got " + got[0] + "\n" : "");
        }
        Hold.pass(Hold.END);
        MPI.Finalize();
    }

    private static void acquire(String quirk) throws IOException {
        if (quirk.equals("socket")) {
            RESOURCES.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        } else if (quirk.equals("thread")) {
            CompletableFuture<String> end = new CompletableFuture<>();
            new Thread(end::join, "bystander").start();
            RESOURCES.add(() -> end.complete(""));
        } else if (quirk.equals("timer")) {
            BlockingQueue<String> end = new LinkedBlockingQueue<>();
            TimerTask task = new TimerTask() {
                @Override
                public void run() {
                    try {
                        end.take();
                    } catch (InterruptedException e) {
                        throw new IllegalStateException(e);
                    }
                }
            };
            new Timer("waiter", true).schedule(task, 0);
            RESOURCES.add(() -> end.add(""));
        }
    }

    private static Intracomm family(String[] args) throws MPIException {
        Intercomm parents = Intercomm.getParent();
        if (!parents.isNull()) {
            return parents.merge(true);
        }
        if (MPI.COMM_WORLD.getRank() == 0) {
            Intracomm.publishName("stroll", Intracomm.openPort());
        }
        String[] words = Stream.concat(Stream.of(Stroller.class.getName()), Stream.of(args))
                .toArray(String[]::new);
        return MPI.COMM_WORLD.spawn("java", words, 1, MPI.INFO_NULL, 0, null).merge(false);
    }

    /** Nothing under {@code /proc} is replayed. */
    private static long race() throws IOException {
        return Files.readString(Path.of("/proc/sys/kernel/random/uuid")).hashCode();
    }
}
