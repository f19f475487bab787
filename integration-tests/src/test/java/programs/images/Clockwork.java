package programs.images;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.Semaphore;
import mpi.MPI;
import mpi.MPIException;

/**
 * Runs beside a pool and a timer that tick every few milliseconds, and beside tasks that are due much later. The ticks hash the
 * program's objects, and check under its lock that no step is half done. Argument: steps.
 */
public final class Clockwork {
    private static final int STEP_MS = 5;
    private static final Set<Object> PARTS = new HashSet<>();
    private static boolean isHalfDone;
    private static volatile boolean hasSeenFault;

    private Clockwork() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        int steps = Integer.parseInt(args[0]);
        Semaphore poolTicks = new Semaphore(0);
        Semaphore timerTicks = new Semaphore(0);
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(2);
        Future<?> ticking = pool.scheduleAtFixedRate(() -> tick(poolTicks), 0, 3, MILLISECONDS);
        ScheduledFuture<?> watchdog = pool.schedule(() -> System.exit(3), 1, DAYS);
        // The job ends only if the thread of this timer does, to which the program keeps no reference.
        TimerTask timed = new TimerTask() {
            @Override
            public void run() {
                tick(timerTicks);
            }
        };
        new Timer().schedule(timed, 0, 2);
        ScheduledExecutorService closed = Executors.newSingleThreadScheduledExecutor();
        Future<String> last = closed.schedule(() -> "the last task", (long) steps * STEP_MS, MILLISECONDS);
        closed.shutdown();

        for (int step = 0; step < steps; step++) {
            Thread.sleep(STEP_MS);
            step();
        }

        for (Semaphore ticks : List.of(poolTicks, timerTicks)) {
            ticks.drainPermits();
            ticks.acquire(3);
        }
        long hoursLeft = watchdog.getDelay(MILLISECONDS) / 3_600_000;
        String result = List.of(last.get(), hoursLeft, ticking.isDone(), hasSeenFault, PARTS.size())
                .toString();
        System.out.print(MPI.COMM_WORLD.getRank() == 0 ? result + "\n" : "");
        pool.shutdownNow();
        timed.cancel();
        System.gc();
        MPI.Finalize();
    }

    private static void step() throws MPIException {
        synchronized (PARTS) {
            PARTS.add(new Object());
        }
        MPI.COMM_WORLD.barrier();
        synchronized (PARTS) {
            isHalfDone = true;
            MPI.COMM_WORLD.barrier();
            isHalfDone = false;
        }
    }

    private static void tick(Semaphore ticks) {
        synchronized (PARTS) {
            hasSeenFault |= isHalfDone || !PARTS.containsAll(List.copyOf(PARTS));
        }
        ticks.release();
    }
}
