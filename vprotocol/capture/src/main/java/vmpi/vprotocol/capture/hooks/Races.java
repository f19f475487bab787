package vmpi.vprotocol.capture.hooks;

import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.capture.strand.Capture;
import vmpi.vprotocol.capture.strand.Runner;
import vmpi.vprotocol.capture.strand.Strand;

/**
 * Logs which of several {@code CompletableFuture}s finished first, or whether one beat its timeout. Any thread may decide
 * that, so each race has a strand of its own.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Races {
    private static final long KEY = Strand.keyOf("race");
    private static final long NO_WINNER = -1;
    private static final long IN_TIME = 0;
    private static final long TIMED_OUT = 1;

    private final @Nullable Strand strand = Tasks.child(Tasks.RACE);

    private Races() {}

    public static CompletableFuture<Object> anyOf(CompletableFuture<?>... futures) {
        if (futures == null || futures.length < 2 || Arrays.stream(futures).anyMatch(Objects::isNull)) {
            return CompletableFuture.anyOf(futures);
        }
        return new Races().first(futures.clone());
    }

    /** Gives the two stages on which to call {@code applyToEither} or one of its kin: the winner, twice. */
    public static CompletionStage<?>[] either(@Nullable CompletionStage<?> one, @Nullable CompletionStage<?> other) {
        if (one == null || other == null || one.getClass() != CompletableFuture.class) {
            return new CompletionStage<?>[] {one, other};
        }
        CompletionStage<?> winner = anyOf(one.toCompletableFuture(), other.toCompletableFuture());
        return new CompletionStage<?>[] {winner, winner};
    }

    public static <T> CompletableFuture<T> orTimeout(CompletableFuture<T> future, long timeout, TimeUnit unit) {
        if (unit == null || future.getClass() != CompletableFuture.class) {
            return future.orTimeout(timeout, unit);
        }
        new Races()
                .limit(
                        future,
                        unit.toNanos(timeout),
                        () -> future.completeExceptionally(late()),
                        () -> future.obtrudeException(late()));
        return future;
    }

    public static <T> CompletableFuture<T> completeOnTimeout(
            CompletableFuture<T> future, T value, long timeout, TimeUnit unit) {
        if (unit == null || future.getClass() != CompletableFuture.class) {
            return future.completeOnTimeout(value, timeout, unit);
        }
        new Races()
                .limit(future, unit.toNanos(timeout), () -> future.complete(value), () -> future.obtrudeValue(value));
        return future;
    }

    /** The winner is logged before the future that the program gets is complete. */
    private CompletableFuture<Object> first(CompletableFuture<?>[] futures) {
        long winner = lastLogged();
        if (winner < 0 || winner >= futures.length) {
            return CompletableFuture.anyOf(futures).whenComplete((value, failure) -> {
                log(indexOf(futures, value, failure));
                if (failure != null) {
                    OwnFrames.removeFrom(failure);
                }
            });
        }
        CompletableFuture<?> expected = futures[(int) winner];
        CompletableFuture<Object> anyOther = new CompletableFuture<>();
        after(
                new ReplayTimeout().leftNs(),
                expected,
                () -> CompletableFuture.anyOf(futures).whenComplete((value, failure) -> {
                    if (failure == null) {
                        anyOther.complete(value);
                    } else {
                        anyOther.completeExceptionally(failure);
                    }
                }));
        return CompletableFuture.anyOf(expected, anyOther);
    }

    /**
     * A timeout is logged before it takes effect, and is taken back in the log if the future has won after all.
     *
     * @param expire completes the future unless it is complete, and returns whether it has
     * @param overrule does so even if it is
     */
    private void limit(CompletableFuture<?> future, long timeoutNs, BooleanSupplier expire, Runnable overrule) {
        long outcome = lastLogged();
        if (outcome == TIMED_OUT) {
            if (!expire.getAsBoolean()) {
                overrule.run();
            }
        } else if (outcome == IN_TIME) {
            after(new ReplayTimeout().leftNs(), future, overrule);
        } else {
            AtomicBoolean decided = new AtomicBoolean();
            future.whenComplete((value, failure) -> {
                if (!decided.getAndSet(true)) {
                    log(IN_TIME);
                }
            });
            after(timeoutNs, future, () -> {
                if (!decided.getAndSet(true)) {
                    log(TIMED_OUT);
                    if (!expire.getAsBoolean()) {
                        log(IN_TIME);
                    }
                }
            });
        }
    }

    /** Runs the action after this time, unless {@code rival} has finished. The timer's task is a child of this race. */
    private void after(long timeoutNs, CompletableFuture<?> rival, Runnable action) {
        if (rival.isDone()) {
            return;
        }
        CompletableFuture<Object> timer = new CompletableFuture<>();
        timer.thenRun(action);
        rival.whenComplete((value, failure) -> timer.cancel(false));
        synchronized (this) {
            Runner runner = Tasks.enter(strand);
            try {
                timer.completeOnTimeout(this, timeoutNs, TimeUnit.NANOSECONDS);
            } finally {
                runner.leave();
            }
        }
    }

    private static TimeoutException late() {
        TimeoutException late = new TimeoutException();
        OwnFrames.removeFrom(late);
        return late;
    }

    private synchronized long lastLogged() {
        Capture capture = ProcessCapture.get().capture();
        Runner runner = Tasks.enter(strand);
        try {
            long logged = NO_WINNER;
            while (capture.isReplaying(KEY)) {
                logged = capture.read(KEY, NO_WINNER);
            }
            return logged;
        } finally {
            runner.leave();
        }
    }

    private synchronized void log(long outcome) {
        Runner runner = Tasks.enter(strand);
        try {
            ProcessCapture.get().capture().read(KEY, outcome);
        } finally {
            runner.leave();
        }
    }

    /** A future that has ended with this very value or failure. */
    @SuppressWarnings("ReferenceEquality")
    private static long indexOf(CompletableFuture<?>[] futures, @Nullable Object value, @Nullable Throwable failure) {
        for (int i = 0; i < futures.length; i++) {
            CompletableFuture<?> future = futures[i].toCompletableFuture();
            if (future.isDone()
                    && future.handle((its, itsFailure) -> its == value && causeOf(itsFailure) == causeOf(failure))
                            .getNow(false)) {
                return i;
            }
        }
        return NO_WINNER;
    }

    private static @Nullable Throwable causeOf(@Nullable Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }
}
