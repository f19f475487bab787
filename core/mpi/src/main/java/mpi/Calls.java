package mpi;

import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import vmpi.comm.World;
import vmpi.error.ErrorClass;
import vmpi.error.MpiError;
import vmpi.handle.ErrorHandler;
import vmpi.process.ProcessRuntime;

/** What every API call does around its work: find the world, hold its gate, and hand an error to a handler. */
final class Calls {
    private Calls() {}

    static World world() throws MPIException {
        try {
            return ProcessRuntime.current().world();
        } catch (MpiError e) {
            throw new MPIException(e);
        }
    }

    static void exit(World world) {
        world.rank().gate().exit();
    }

    /** Ends the job, or returns the exception to throw. */
    static MPIException failure(ErrorHandler handler, MpiError error) {
        return new MPIException(handler.handle(error));
    }

    /** Returns the runtime's object behind a handle. If it is gone, that is an error for the world's handler. */
    static <T> T live(@Nullable T object, ErrorClass errorClass, String what) throws MPIException {
        World world = world();
        if (object == null) {
            throw failure(world.handler(), errorClass.error(what + " is null or has been freed"));
        }
        return object;
    }

    static <T extends @Nullable Object> T call(Function<World, T> work) throws MPIException {
        return call(world().handler(), work);
    }

    static void run(Consumer<World> work) throws MPIException {
        run(world().handler(), work);
    }

    static <T extends @Nullable Object> T call(ErrorHandler handler, Function<World, T> work) throws MPIException {
        World world = world();
        world.rank().gate().enter();
        try {
            return work.apply(world);
        } catch (MpiError e) {
            throw failure(handler, e);
        } finally {
            exit(world);
        }
    }

    /**
     * For work that consults a handler itself. A null in place of one would keep an image from being saved inside the call. Work that
     * needs only its {@code subject} captures nothing, and so allocates nothing.
     */
    static <S extends @Nullable Object, T extends @Nullable Object> T callHandled(
            S subject, BiFunction<World, S, T> work) throws MPIException {
        World world = world();
        world.rank().gate().enter();
        try {
            return work.apply(world, subject);
        } catch (MpiError e) {
            throw new MPIException(e);
        } finally {
            exit(world);
        }
    }

    static <T extends @Nullable Object> T callHandled(Function<World, T> work) throws MPIException {
        return callHandled(work, (world, function) -> function.apply(world));
    }

    static void runHandled(Consumer<World> work) throws MPIException {
        callHandled(work, (world, consumer) -> {
            consumer.accept(world);
            return world;
        });
    }

    static void run(ErrorHandler handler, Consumer<World> work) throws MPIException {
        call(handler, world -> {
            work.accept(world);
            return world;
        });
    }

    /** The work of {@code clone}, which may throw no checked exception. */
    static <T> T unchecked(Duplication<T> duplication) {
        try {
            return duplication.run();
        } catch (MPIException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    interface Duplication<T> {
        T run() throws MPIException;
    }
}
