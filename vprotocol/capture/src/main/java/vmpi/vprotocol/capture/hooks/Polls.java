package vmpi.vprotocol.capture.hooks;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import vmpi.vprotocol.capture.strand.Strand;

/**
 * Logs the answers to a question such as "has that task finished?". Each method is given what was asked and what it has
 * answered, and returns what the program is to see. A replay that is told "yes" first waits until that is true.
 */
public final class Polls {
    private static final long KEY = Strand.keyOf("polls");

    private Polls() {}

    /** For {@code isDone}, and for the questions whose "yes" implies it, such as {@code isCancelled}. */
    public static boolean finished(Future<?> future, boolean own) {
        return reached(own, () -> ReplayTimeout.awaitEnd(future));
    }

    /** For {@code Future.state}, whose first constant is the only one of a future that is not done. */
    @SuppressWarnings("EnumOrdinal")
    public static Enum<?> state(Future<?> future, Enum<?> own) {
        int logged = FactHooks.gauge(own.ordinal(), KEY);
        if (logged > own.ordinal()) {
            ReplayTimeout.awaitEnd(future);
        }
        Enum<?>[] states = own.getDeclaringClass().getEnumConstants();
        return logged >= 0 && logged < states.length ? states[logged] : own;
    }

    public static boolean terminated(ExecutorService executor, boolean own) {
        return reached(own, () -> ReplayTimeout.await(executor::isTerminated));
    }

    /** This serves a timed {@code join} too, which has no result of its own. */
    public static boolean alive(Thread thread, boolean own) {
        return !reached(!own, () -> ReplayTimeout.await(() -> !thread.isAlive()));
    }

    public static boolean joined(Thread thread, Duration timeout, boolean own) {
        return !alive(thread, !own);
    }

    public static long count(CountDownLatch latch, long own) {
        long logged = FactHooks.gauge(own, KEY);
        if (logged < own) {
            ReplayTimeout.await(() -> latch.getCount() <= logged);
        }
        return logged;
    }

    private static boolean reached(boolean own, Runnable wait) {
        boolean logged = FactHooks.gauge(own ? 1 : 0, KEY) != 0;
        if (logged && !own) {
            wait.run();
        }
        return logged;
    }
}
