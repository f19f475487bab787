package vmpi.comm;

import org.jspecify.annotations.Nullable;
import vmpi.control.Session;
import vmpi.control.Sessions;
import vmpi.error.ErrorClass;
import vmpi.mca.ConfigurationException;
import vmpi.mca.ThreadLevel;
import vmpi.rank.Rank;
import vmpi.rank.Ranks;

/** This process's one {@link World}, for the static facades. Any thread may call it, without the gate. */
public final class ProcessWorld {
    private static volatile @Nullable World running;
    private static volatile @Nullable Thread mainThread;

    private ProcessWorld() {}

    /** {@code Init}. A wrong setting ends the job. */
    public static synchronized World start(ThreadLevel wanted) {
        if (isStarted()) {
            throw ErrorClass.OTHER.error("MPI.Init has been called before, and a process may call it only once");
        }
        Session session = Sessions.current();
        Rank rank;
        try {
            rank = Ranks.open(session);
        } catch (ConfigurationException e) {
            throw session.supervisor().abort(1, String.valueOf(e.getMessage()));
        }
        session.initialized(wanted == ThreadLevel.MULTIPLE);
        rank.gate().enter();
        try {
            World world = new World(rank);
            world.requestThreadLevel(wanted);
            running = world;
            mainThread = Thread.currentThread();
            return world;
        } finally {
            rank.gate().exit();
        }
    }

    /** {@code Finalize}. */
    public static void finish() {
        World world = current();
        world.rank().gate().enter();
        try {
            world.finish();
            running = null;
        } finally {
            world.rank().gate().exit();
        }
    }

    /** The world, between {@code Init} and {@code Finalize}. */
    public static World current() {
        World world = running;
        if (world == null) {
            throw ErrorClass.OTHER.error(
                    isStarted() ? "MPI is used after MPI.Finalize" : "MPI is used before MPI.Init");
        }
        return world;
    }

    public static boolean isStarted() {
        return mainThread != null;
    }

    public static boolean isFinished() {
        return isStarted() && running == null;
    }

    public static boolean isMainThread() {
        return Thread.currentThread().equals(mainThread);
    }
}
