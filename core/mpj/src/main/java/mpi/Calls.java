package mpi;

import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import vmpi.comm.World;
import vmpi.error.MpiError;
import vmpi.process.ProcessRuntime;

/** Takes a call through the rank's gate, and turns the runtime's errors into this API's. */
final class Calls {
    static volatile boolean errorsAreFatal;

    private Calls() {}

    static World enter() {
        try {
            World world = ProcessRuntime.current().world();
            world.rank().gate().enter();
            return world;
        } catch (MpiError e) {
            throw exception(e);
        }
    }

    static void exit(World world) {
        world.rank().gate().exit();
    }

    static MPIException failure(World world, MpiError error) {
        if (errorsAreFatal) {
            throw world.handler().abort(error.errorClass().code(), String.valueOf(error.getMessage()));
        }
        return exception(error);
    }

    static <T extends @Nullable Object> T call(Function<World, T> work) {
        return call(work, (world, function) -> function.apply(world));
    }

    /** Work that needs only its {@code subject} captures nothing, and so allocates nothing. */
    static <S extends @Nullable Object, T extends @Nullable Object> T call(S subject, BiFunction<World, S, T> work) {
        World world = enter();
        try {
            return work.apply(world, subject);
        } catch (MpiError e) {
            throw failure(world, e);
        } finally {
            exit(world);
        }
    }

    static void run(Consumer<World> work) {
        call(world -> {
            work.accept(world);
            return world;
        });
    }

    /** For work that needs no running rank. */
    static <T> T local(Supplier<T> work) {
        try {
            return work.get();
        } catch (MpiError e) {
            throw exception(e);
        }
    }

    static MPIException exception(MpiError error) {
        return new MPIException(String.valueOf(error.getMessage()));
    }
}
