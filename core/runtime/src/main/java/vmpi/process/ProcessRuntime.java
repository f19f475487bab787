package vmpi.process;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import vmpi.checkpoint.Checkpoints;
import vmpi.checkpoint.ProtectedData;
import vmpi.comm.World;
import vmpi.control.Session;
import vmpi.control.Sessions;
import vmpi.error.ErrorClass;
import vmpi.mca.ConfigurationException;
import vmpi.mca.ThreadLevel;
import vmpi.memory.OwnWork;
import vmpi.pml.Gate;
import vmpi.rank.Rank;
import vmpi.rank.Ranks;

/**
 * All that vmpi keeps in one rank's process: its session, its {@link World}, its protected data, and the parts that a
 * protocol adds. The static facades and the hooks reach it through {@link #current}; the simulator makes one for each
 * simulated process. Any thread may call it, without the gate.
 */
public final class ProcessRuntime {
    private static final ProcessRuntime CURRENT = new ProcessRuntime(Sessions::open, Ranks::open);

    private final Supplier<Session> sessionOpener;
    private final Function<Session, Rank> rankOpener;

    /** Guards what is made on first use. It is not held during {@code Init}, which may block. */
    private final Object lock = new Object();

    private final List<Object> parts = new ArrayList<>();
    private @Nullable Session session;
    private @Nullable ProtectedData protectedData;
    private @Nullable Checkpoints checkpoints;
    private volatile @Nullable Rank opened;
    private volatile boolean wantsManyThreads;
    private volatile @Nullable World made;

    /** {@link #made}, while the program may use it. */
    private volatile @Nullable World running;

    private volatile boolean ended;
    private volatile @Nullable Thread mainThread;

    /**
     * @param sessionOpener is called when the session is first needed
     * @param rankOpener is called at {@code Init}, and may throw {@link ConfigurationException}
     */
    public ProcessRuntime(Supplier<Session> sessionOpener, Function<Session, Rank> rankOpener) {
        this.sessionOpener = sessionOpener;
        this.rankOpener = rankOpener;
    }

    /** That of this JVM. */
    public static ProcessRuntime current() {
        return CURRENT;
    }

    /** The first call joins the job. Under {@code mpirun} the agent makes it, before {@code main}. */
    public Session session() {
        synchronized (lock) {
            if (session == null) {
                session = sessionOpener.get();
            }
            return session;
        }
    }

    /** The one object of this type, which {@code maker} makes on the first call. It is for modules above this one. */
    public <T> T part(Class<T> type, Supplier<T> maker) {
        synchronized (lock) {
            for (Object part : parts) {
                if (type.isInstance(part)) {
                    return type.cast(part);
                }
            }
            T part = maker.get();
            parts.add(part);
            return part;
        }
    }

    /** {@code Init}. A wrong setting ends the job. A world that {@linkplain World#lastUntilExit lasts} is used again. */
    public synchronized World init(ThreadLevel wanted) {
        World earlier = made;
        if (earlier != null && earlier.isSuspended() && !ended) {
            earlier.resume();
            running = earlier;
            mainThread = Thread.currentThread();
            return earlier;
        }
        if (isInitialized()) {
            throw ErrorClass.OTHER.error(
                    earlier != null && earlier.lastsUntilExit()
                            ? "MPI.Init has been called before, and MPI.Finalize has not been since"
                            : "MPI.Init has been called before, and a process may call it only once");
        }
        Rank rank = open(wanted == ThreadLevel.MULTIPLE);
        rank.gate().enter();
        try {
            World world = new World(rank);
            world.requestThreadLevel(wanted);
            made = world;
            running = world;
            mainThread = Thread.currentThread();
            return world;
        } finally {
            rank.gate().exit();
        }
    }

    /** Takes the place of {@code Init} in a process that starts from an image. {@code restore} calls {@link #restoreState}. */
    public synchronized void resume(boolean manyThreads, Runnable restore) {
        open(manyThreads).gate().visit(restore);
    }

    /** All that an image must hold of this. The {@link #rank} is not part of it. */
    public Object state() {
        return requireNonNull(made);
    }

    public void restoreState(Object state) {
        World world = (World) state;
        made = world;
        running = world.isSuspended() ? null : world;
        mainThread = Thread.currentThread();
    }

    /** The rank, once {@code Init} or {@link #resume} has opened it. */
    public Rank rank() {
        return requireNonNull(opened);
    }

    /** Whether the program has asked for {@code THREAD_MULTIPLE}. */
    public boolean wantsManyThreads() {
        return wantsManyThreads;
    }

    /** {@code Finalize}. */
    public void finish() {
        World world = world();
        world.rank().gate().enter();
        try {
            if (world.lastsUntilExit()) {
                world.suspend();
            } else {
                world.finish();
            }
            running = null;
        } finally {
            world.rank().gate().exit();
        }
    }

    /** The world, between {@code Init} and {@code Finalize}. */
    public World world() {
        World world = running;
        if (world == null) {
            awaitExitIfEnded();
            throw ErrorClass.OTHER.error(
                    isInitialized() ? "MPI is used after MPI.Finalize" : "MPI is used before MPI.Init");
        }
        return world;
    }

    /** What the program has asked to have in its checkpoints. It may do so before {@code Init}. */
    public ProtectedData protectedData() {
        synchronized (lock) {
            if (protectedData == null) {
                protectedData = new ProtectedData();
            }
            return protectedData;
        }
    }

    /** The rank's checkpoint calls, between {@code Init} and {@code Finalize}. */
    public Checkpoints checkpoints() {
        World world = world();
        synchronized (lock) {
            if (checkpoints == null) {
                checkpoints = new Checkpoints(world, protectedData());
            }
            return checkpoints;
        }
    }

    public boolean isInitialized() {
        return mainThread != null;
    }

    public boolean isFinished() {
        return isInitialized() && running == null;
    }

    public boolean isMainThread() {
        return Thread.currentThread().equals(mainThread);
    }

    private Rank open(boolean manyThreads) {
        Rank rank;
        try {
            rank = rankOpener.apply(session());
        } catch (ConfigurationException e) {
            throw session().supervisor().abort(1, String.valueOf(e.getMessage()));
        }
        opened = rank;
        wantsManyThreads = manyThreads;
        session().atEnd(this::onEnd);
        session().initialized(manyThreads);
        return rank;
    }

    /** Takes a world that lasts until now out of the job. One that the program fails in is left to {@code mpirun}. */
    private void onEnd(boolean failed) {
        World world = made;
        if (world != null && world.lastsUntilExit() && (world.isSuspended() || !failed)) {
            ended = true;
            running = null;
            Rank rank = world.rank();
            OwnWork.Mode before = OwnWork.begin();
            try {
                rank.gate().visit(world.isSuspended() ? rank.closer() : rank.leaver());
            } finally {
                OwnWork.end(before);
            }
        }
    }

    /** A thread that outlives the program's end gets no error, which it would print or fail the job with. */
    private void awaitExitIfEnded() {
        while (ended) {
            Gate.nap(Long.MAX_VALUE);
        }
    }
}
