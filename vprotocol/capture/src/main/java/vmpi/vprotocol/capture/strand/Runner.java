package vmpi.vprotocol.capture.strand;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.concurrent.ForkJoinWorkerThread;
import org.jspecify.annotations.Nullable;
import vmpi.memory.OwnWork;

/**
 * One thread's strand, and those that it has left for the moment: a task may run another, or initialise a class.
 *
 * <p>Most tasks of a parallel stream never draw, hash or read anything. Such a task holds only a <em>ticket</em>, a number
 * from which its strand is made if it is ever needed. Storing no reference spares the collector's write barrier.
 */
public final class Runner {
    /** The value of a ticket field that has not been set. */
    public static final long NO_TICKET = 0;

    /** A ticket is its strand's id, with these in place of the lowest two bits. */
    private static final long VALID = 0b10;

    private static final long AFTER_JUMP = 0b01;
    private static final long FLAGS = VALID | AFTER_JUMP;

    /** The numbers of each level: its ticket, how many tickets it has given out, and how often it has been re-entered. */
    private static final int TICKET = 0;

    private static final int FORKS = 1;
    private static final int REPEATS = 2;
    private static final int NUMBERS = 3;

    /** What {@link Strands} has yet to do for the thread. */
    enum Phase {
        /** The set-up has made it, and it has not yet used its strand. */
        NEW,
        /** Checkpoints hold its strand, and a jump will set it. */
        OF_SET_UP,
        /** Nothing. */
        IN_STEP
    }

    /** The class of the last object that the thread has hashed, and its key. Most loops hash many of one class. */
    public @Nullable Class<?> hashedClass;

    public long hashedKey;

    Phase phase;
    private final Strand own;
    /** By level. Null for a ticket whose strand has not been made. */
    private @Nullable Strand[] strands = new Strand[1];

    private long[] numbers = new long[NUMBERS];
    private int depth;
    private @Nullable OwnWork work;
    private @Nullable ThreadHandle thread;
    private @Nullable Draws claimed;

    Runner(Strand own, Phase phase) {
        this.own = own;
        strands[0] = own;
        this.phase = phase;
    }

    /** The thread's strand, which it runs outside tasks and initialisers. */
    Strand own() {
        return own;
    }

    public Strand strand() {
        Strand strand = strands[depth];
        return strand != null ? strand : redeemTicket();
    }

    /** The ticket for the next task that the current strand forks. */
    public long fork() {
        Strand strand = strands[depth];
        if (strand != null) {
            return ticket(strand.next(Strand.FORKED), strand.isAfterJump() ? AFTER_JUMP : 0);
        }
        long own = numbers[depth * NUMBERS + TICKET];
        return ticket(Strand.nth(own & ~FLAGS, Strand.FORKED, ++numbers[depth * NUMBERS + FORKS]), own);
    }

    /** The ticket for a task's next run. One may fork itself again, while its first run still goes on. */
    public static long rerun(long ticket) {
        return ticket(Strand.mix((ticket & ~FLAGS) + 1), ticket);
    }

    /** The ticket of the one strand that follows this one. Any thread may ask. */
    public static long sequel(long ticket) {
        return ticket(Strand.mix(~(ticket & ~FLAGS)), ticket);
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
        enterShared(next);
        if (next != null) {
            Draws.claimAhead();
        }
    }

    /** The same for a strand that other threads may enter too, of which only one goes on to use it. */
    public void enterShared(@Nullable Strand next) {
        if (next == null) {
            numbers[depth * NUMBERS + REPEATS]++;
        } else {
            descend();
            strands[depth] = next;
        }
    }

    public void enter(long ticket) {
        descend();
        numbers[depth * NUMBERS + TICKET] = ticket;
        numbers[depth * NUMBERS + FORKS] = 0;
        Draws.claimAhead();
    }

    /** The common pool may clear a worker's thread-locals at any point, so there may be nothing to return to. */
    public void leave() {
        if (numbers[depth * NUMBERS + REPEATS] > 0) {
            numbers[depth * NUMBERS + REPEATS]--;
        } else if (depth > 0) {
            releaseDraws();
            strands[depth--] = null;
            // Such a worker may lose this runner between its tasks, and the claim with it.
            if (depth > 0 || !(Thread.currentThread() instanceof ForkJoinWorkerThread)) {
                Draws.claimAhead();
            }
        }
    }

    Strand become(Strand next) {
        Strand before = strand();
        releaseDraws();
        strands[depth] = next;
        return before;
    }

    /** Claims the current strand's generator. It comes once {@link #worksForVmpi} has said no. */
    void claim(Draws draws) {
        draws.claim();
        requireNonNull(work).hold(draws);
        claimed = draws;
    }

    private void releaseDraws() {
        if (claimed != null) {
            claimed.release();
            claimed = null;
        }
    }

    private void descend() {
        releaseDraws();
        if (depth + 1 == strands.length) {
            strands = Arrays.copyOf(strands, 2 * strands.length + 2);
            numbers = Arrays.copyOf(numbers, strands.length * NUMBERS);
        }
        depth++;
    }

    private Strand redeemTicket() {
        long ticket = numbers[depth * NUMBERS + TICKET];
        Strand strand = new Strand(ticket & ~FLAGS, false, (ticket & AFTER_JUMP) != 0);
        for (long forks = numbers[depth * NUMBERS + FORKS]; forks > 0; forks--) {
            strand.next(Strand.FORKED);
        }
        strands[depth] = strand;
        return strand;
    }

    private static long ticket(long id, long flags) {
        return (id & ~FLAGS) | VALID | (flags & AFTER_JUMP);
    }
}
