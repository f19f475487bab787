package vmpi.control;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import vmpi.mca.Settings;
import vmpi.name.Directory;

/** This process's membership of a job. */
public interface Session {
    /** The job's settings, under this process's own system properties. */
    Settings settings();

    Directory directory();

    Supervisor supervisor();

    /** How many of the job's ranks share this host. */
    int localSize();

    /** A private folder for the job's shared memory on this host; empty without {@code mpirun}. */
    Optional<Path> sharedMemory();

    /** The folder of the job's logs; empty unless {@code mpirun} protects the job. */
    Optional<Path> logFolder();

    /** The MPI call, counted from 1, at which {@link #chaosPoint} is due; 0 for none. */
    long chaosCall();

    /** Has this process killed, as the user's chaos schedule asks. */
    void chaosPoint();

    /** The program has called {@code Init}. */
    void initialized(boolean threadMultiple);

    /** The program's {@code Finalize} is complete. */
    void finalized();

    /**
     * The calling thread is inside a blocking call that has found nothing to do for a long while. It calls this every
     * few milliseconds, each time after looking for work once more, with no other thread active in the runtime.
     *
     * @param activity grows whenever this rank sends, receives or makes a call
     * @param pending describes the rank's incomplete operations, with their peers and tags
     */
    void stalled(long activity, Supplier<String> pending);

    /** The program is about to exit with this status, which a wrapping script may hide. */
    default void exitRequested(int status) {}

    /** Runs {@code action} when the program ends on purpose, after its shutdown hooks. It is told of a known failure. */
    default void atEnd(Consumer<Boolean> action) {}

    /** The program has ended without {@code Finalize}, as its API allows. */
    default void leaving() {}

    /** After {@link #leaving}: whether no rank will take a message from this one any more. */
    default boolean isDismissed() {
        return true;
    }

    /** How many processors this host has, whether or not this rank is bound to some. */
    default int localProcessors() {
        return Runtime.getRuntime().availableProcessors();
    }
}
