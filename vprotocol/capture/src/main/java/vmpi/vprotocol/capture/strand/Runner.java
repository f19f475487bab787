package vmpi.vprotocol.capture.strand;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import vmpi.memory.OwnWork;

/** One thread's strand, and those that it has left for the moment: a task may run another, or initialise a class. */
public final class Runner {
    private static final Strand[] NONE = {};

    /** What {@link Strands} has yet to do for the thread. */
    enum Phase {
        /** The set-up has made it, and it has not yet used its strand. */
        NEW,
        /** Checkpoints hold its strand, and a jump will set it. */
        OF_SET_UP,
        /** Nothing. */
        IN_STEP
    }

    Phase phase;
    private final Strand own;
    private Strand strand;
    private Strand[] suspended = NONE;
    private int depth;
    private @Nullable OwnWork work;
    private @Nullable ThreadHandle thread;

    Runner(Strand own, Phase phase) {
        this.own = own;
        this.strand = own;
        this.phase = phase;
    }

    /** The thread's strand, which it runs outside tasks and initialisers. */
    Strand own() {
        return own;
    }

    public Strand strand() {
        return strand;
    }

    /** Only the thread itself may ask, since its parent has made this object. */
    public ThreadHandle thread() {
        if (thread == null) {
            thread = new ThreadHandle();
        }
        return thread;
    }

    /** Whether the thread is doing what only this process does, and a replay may not. */
    public boolean worksForVmpi() {
        if (work == null) {
            work = OwnWork.ofThisThread();
        }
        return work.mode() != OwnWork.Mode.PROGRAM;
    }

    /** Runs {@code next} until {@link #leave}; with null, goes on as it is. */
    public void enter(@Nullable Strand next) {
        if (depth == suspended.length) {
            suspended = Arrays.copyOf(suspended, 2 * depth + 4);
        }
        suspended[depth++] = strand;
        strand = next == null ? strand : next;
    }

    /** The common pool may clear a worker's thread-locals at any point, so there may be nothing to return to. */
    public void leave() {
        if (depth > 0) {
            strand = suspended[--depth];
        }
    }

    Strand become(Strand next) {
        Strand before = strand;
        strand = next;
        return before;
    }
}
