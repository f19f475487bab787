package vmpi.vprotocol.capture.hooks;

import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.capture.strand.Runner;
import vmpi.vprotocol.capture.strand.Strand;

/**
 * Gives a strand to each action that depends on a {@code CompletableFuture}. It runs in the thread that adds it or in
 * the one that completes the future, whichever comes last. A null action stays null, for the future to refuse.
 */
public final class Stages {
    private final @Nullable Strand strand = Tasks.child(Tasks.STAGE);

    private Stages() {}

    public static <T, R> @Nullable Function<T, R> wrap(@Nullable Function<T, R> action) {
        Stages stage = new Stages();
        return action == null ? null : value -> stage.get(() -> action.apply(value));
    }

    public static <T, U, R> @Nullable BiFunction<T, U, R> wrap(@Nullable BiFunction<T, U, R> action) {
        Stages stage = new Stages();
        return action == null ? null : (one, other) -> stage.get(() -> action.apply(one, other));
    }

    public static <T> @Nullable Consumer<T> wrap(@Nullable Consumer<T> action) {
        Stages stage = new Stages();
        return action == null ? null : value -> stage.run(() -> action.accept(value));
    }

    public static <T, U> @Nullable BiConsumer<T, U> wrap(@Nullable BiConsumer<T, U> action) {
        Stages stage = new Stages();
        return action == null ? null : (one, other) -> stage.run(() -> action.accept(one, other));
    }

    public static @Nullable Runnable wrap(@Nullable Runnable action) {
        Stages stage = new Stages();
        return action == null ? null : () -> stage.run(action);
    }

    private void run(Runnable action) {
        get(() -> {
            action.run();
            return action;
        });
    }

    private <R> R get(Supplier<R> action) {
        Runner runner = Tasks.enter(strand);
        try {
            return action.get();
        } catch (RuntimeException | Error e) {
            OwnFrames.removeFrom(e);
            throw e;
        } finally {
            runner.leave();
        }
    }
}
