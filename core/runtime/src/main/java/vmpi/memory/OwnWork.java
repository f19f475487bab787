package vmpi.memory;

import org.jspecify.annotations.Nullable;

/**
 * Marks when a thread works for vmpi and not for the program. The files that it touches and the random numbers that it
 * draws then differ between a run and its replay, so they are not captured.
 */
public final class OwnWork {
    /** On whose behalf a thread acts. */
    public enum Mode {
        PROGRAM,
        /** For an MPI call whose result is logged as a whole. Its changes to files must still be undone at a restart. */
        MPI_CALL,
        VMPI
    }

    /** Something that a thread may use only while it works for the program. */
    public interface Lease {
        /** It may come several times in a row. */
        void release();

        /** The thread is back with the program. */
        void renew();
    }

    private static final ThreadLocal<OwnWork> OF_THREAD = new ThreadLocal<>();

    private Mode mode = Mode.PROGRAM;
    private @Nullable Lease lease;

    private OwnWork() {}

    public static OwnWork ofThisThread() {
        OwnWork work = OF_THREAD.get();
        if (work == null) {
            work = new OwnWork();
            OF_THREAD.set(work);
        }
        return work;
    }

    /** Marks the start of vmpi's own work. Pass the result to {@link #end} in a {@code finally} block. */
    public static Mode begin() {
        return ofThisThread().become(Mode.VMPI);
    }

    public static void end(Mode before) {
        ofThisThread().become(before);
    }

    public Mode mode() {
        return mode;
    }

    /** It replaces any earlier one. */
    public void hold(Lease granted) {
        lease = granted;
    }

    /** Returns the mode that it had. */
    public Mode become(Mode next) {
        Mode before = mode;
        mode = next;
        Lease held = lease;
        if (held != null && next == Mode.PROGRAM) {
            lease = null;
            held.renew();
        } else if (held != null) {
            held.release();
        }
        return before;
    }
}
