package vmpi.vprotocol.capture.strand;

import java.util.Arrays;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import vmpi.memory.JdkAccess;
import vmpi.memory.OwnWork;

/**
 * A strand's SplitMix64 generator. Finding a thread's strand takes several times as long as a draw. So the thread that draws
 * <em>claims</em> the generator, whose state then lies in the thread's own field for {@code ThreadLocalRandom}. That lasts until the thread
 * turns to another strand, or to vmpi's own work.
 *
 * <p>A draw claims if it must. But once the JIT has seen that happen, it leaves a call in each loop that draws, which then takes
 * half as long again. So in a program that uses {@code ThreadLocalRandom}, threads claim <em>ahead</em>, as they come to a strand.
 */
public final class Draws implements OwnWork.Lease {
    static {
        JdkAccess.open();
    }

    public static final long GOLDEN_GAMMA = 0x9E3779B97F4A7C15L;

    /** Their product is 1. */
    private static final long INVERSE_GAMMA = 0xF1DE83E19937733DL;

    private static final long NOBODY = 0;
    private static final int SLOTS = 1024;

    /** A thread may override the method that gives its id. */
    private static final long THREAD_ID = UnsafeApi.objectFieldOffset(Thread.class, "tid");

    private static final long THREAD_STATE = UnsafeApi.objectFieldOffset(Thread.class, "threadLocalRandomSeed");

    private static final long THREAD_PROBE = UnsafeApi.objectFieldOffset(Thread.class, "threadLocalRandomProbe");

    /** The ids of the threads with a claim, by their low bits. Threads that share a slot only have to claim more often. */
    private static final long[] CLAIMANTS = new long[SLOTS];

    /** What claims ahead. A thread that does not see it yet claims as it draws. */
    private static @Nullable Claimer claimer;

    /** 0 until it has been worked out. */
    private long origin;

    /** The origin, plus the gamma for each draw, unless there is a claimant. */
    private long state;

    private @Nullable Thread claimant;

    /** Finds the generator of the calling thread's strand. */
    public interface Claimer {
        /** Has the thread claim that. Returns false, and does not, if it works for vmpi. */
        boolean claimDraws();
    }

    /** It comes once nothing but this class uses the threads' fields. */
    public static void claimAheadWith(@Nullable Claimer given) {
        claimer = given;
    }

    /** Whether the calling thread has yet to ask for its {@code ThreadLocalRandom}. */
    public static boolean isNewToThread() {
        return UnsafeApi.getInt(Thread.currentThread(), THREAD_PROBE) == 0;
    }

    /** No other thread may be using the caller's strand. */
    public static void claimAhead() {
        Claimer known = claimer;
        if (known != null) {
            known.claimDraws();
        }
    }

    /** Whether the calling thread has claimed a generator. */
    public static boolean isClaimed() {
        long id = idOf(Thread.currentThread());
        return CLAIMANTS[slot(id)] == id;
    }

    /** The next state of that generator, which has yet to be mixed. */
    public static long nextClaimed() {
        Thread thread = Thread.currentThread();
        long next = UnsafeApi.getLong(thread, THREAD_STATE) + GOLDEN_GAMMA;
        UnsafeApi.putLong(thread, THREAD_STATE, next);
        return next;
    }

    /** Has every thread claim anew. */
    static void forgetClaims() {
        Arrays.fill(CLAIMANTS, NOBODY);
    }

    static void forgetOwnClaim() {
        CLAIMANTS[slot(idOf(Thread.currentThread()))] = NOBODY;
    }

    void claim() {
        long current = state();
        Thread thread = Thread.currentThread();
        claimant = thread;
        setState(current);
        CLAIMANTS[slot(idOf(thread))] = idOf(thread);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void release() {
        if (claimant == Thread.currentThread()) {
            state = state();
            claimant = null;
            forgetOwnClaim();
        }
    }

    /** The thread may have come to another strand meanwhile. */
    @Override
    public void renew() {
        claimAhead();
    }

    /** The next state, which has yet to be mixed. */
    long nextSeed() {
        long next = state() + GOLDEN_GAMMA;
        setState(next);
        return next;
    }

    /** Takes a draw, and returns its number. */
    long next() {
        return (nextSeed() - origin) * INVERSE_GAMMA;
    }

    long count() {
        return (state() - origin) * INVERSE_GAMMA;
    }

    void skipTo(long count) {
        setState(origin + count * GOLDEN_GAMMA);
    }

    boolean isSeeded() {
        return origin != 0;
    }

    void seed(long start) {
        setState(state() + start - origin);
        origin = start;
    }

    private long state() {
        Thread thread = claimant;
        return thread == null ? state : UnsafeApi.getLong(thread, THREAD_STATE);
    }

    private void setState(long next) {
        Thread thread = claimant;
        if (thread == null) {
            state = next;
        } else {
            UnsafeApi.putLong(thread, THREAD_STATE, next);
        }
    }

    private static long idOf(Thread thread) {
        return UnsafeApi.getLong(thread, THREAD_ID);
    }

    private static int slot(long id) {
        return (int) id & (SLOTS - 1);
    }
}
