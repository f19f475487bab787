package programs.everyday;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.PrintStream;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import mpi.MPI;

/** Rank 0 makes many things of one kind in each step, keeps none, and sends a number that depends on them. Arguments: the kind, and steps. */
public final class Crowds {
    private static final int CROWD = 1000;

    private static PrintStream log;

    private Crowds() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        for (int step = 0; step < Integer.parseInt(args[1]); step++) {
            long[] number = {MPI.COMM_WORLD.getRank() == 0 ? make(args[0], step) : 0};
            for (int i = 0; MPI.COMM_WORLD.getRank() == 1 && args[0].equals("sends") && i < CROWD; i++) {
                MPI.COMM_WORLD.recv(number, 1, MPI.LONG, 0, 0);
            }
            MPI.COMM_WORLD.allReduce(number, 1, MPI.LONG, MPI.SUM);
        }
        MPI.Finalize();
    }

    private static long make(String kind, int step) throws Exception {
        return switch (kind) {
            case "tasks" -> tasksThatReadAClock();
            case "files" -> files(step);
            case "sends" -> sendsThatAreFreed();
            case "looks" -> looksBesideAnOpenLog();
            default -> threadThatInheritsNothing();
        };
    }

    private static long tasksThatReadAClock() throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        long sum = 0;
        for (Future<Long> time : pool.invokeAll(Collections.<Callable<Long>>nCopies(CROWD, System::nanoTime))) {
            sum += time.get();
        }
        pool.shutdown();
        return sum;
    }

    private static long sendsThatAreFreed() throws Exception {
        LongBuffer data = MPI.newLongBuffer(1);
        for (int i = 0; i < CROWD; i++) {
            MPI.COMM_WORLD.isSend(data, 1, MPI.LONG, 1, 0).free();
        }
        return 0;
    }

    private static long files(int step) throws Exception {
        for (int i = 0; i < CROWD; i++) {
            Files.createFile(Path.of(step + "." + i));
        }
        return step;
    }

    private static long looksBesideAnOpenLog() throws Exception {
        if (log == null) {
            log = new PrintStream("progress.log", UTF_8);
            log.println("started");
        }
        return IntStream.range(0, CROWD)
                .filter(i -> new File("stop" + i).exists())
                .count();
    }

    private static long threadThatInheritsNothing() throws Exception {
        long[] drawn = {0};
        Thread thread = new Thread(null, () -> drawn[0] = new Random().nextLong(), "orphan", 0, false);
        thread.start();
        thread.join();
        Thread.sleep(20);
        return drawn[0];
    }
}
