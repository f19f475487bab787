package vmpi.vprotocol.capture.strand;

import java.util.Arrays;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import vmpi.memory.JdkAccess;
import vmpi.memory.OwnWork;

/**
 * A strand's SplitMix64 generator. Finding a thread's strand takes several times as long as a draw. So the thread that draws
 * <em>claims</em> the generator, and then finds it by its own id until it turns to another strand.
 */
public final class Draws {
    static {
        JdkAccess.open();
    }

    private static final long GOLDEN_GAMMA = 0x9E3779B97F4A7C15L;
    private static final long NOBODY = 0;
    private static final int SLOTS = 1024;

    /** A thread may override the method that gives its id. */
    private static final long THREAD_ID = UnsafeApi.objectFieldOffset(Thread.class, "tid");

    /** By the low bits of a thread's id. Threads that share a slot only have to claim more often. */
    private static final @Nullable Draws[] CLAIMED = new Draws[SLOTS];

    /** These and those below keep the count off the cache lines that other threads write. */
    @SuppressWarnings("unused")
    private long before1, before2, before3, before4, before5, before6;

    private long count;

    /** Where it starts; 0 until that has been worked out. */
    private long origin;

    private long claimant = NOBODY;

    @SuppressWarnings("unused")
    private long after1, after2, after3, after4;

    private @Nullable OwnWork work;

    /** The generator that the calling thread has claimed; null if there is none, or the thread now works for vmpi. */
    public static @Nullable Draws claimed() {
        long thread = threadId();
        Draws draws = CLAIMED[slot(thread)];
        OwnWork work = draws == null || draws.claimant != thread ? null : draws.work;
        return work != null && work.mode() == OwnWork.Mode.PROGRAM ? draws : null;
    }

    /** Has every thread claim anew. */
    static void forgetClaims() {
        Arrays.fill(CLAIMED, null);
    }

    static void forgetOwnClaim() {
        CLAIMED[slot(threadId())] = null;
    }

    /** The next state, which has yet to be mixed. */
    public long nextSeed() {
        return origin + next() * GOLDEN_GAMMA;
    }

    void claim(OwnWork ofThisThread) {
        work = ofThisThread;
        claimant = threadId();
        CLAIMED[slot(claimant)] = this;
    }

    void release() {
        claimant = NOBODY;
    }

    long next() {
        return ++count;
    }

    long count() {
        return count;
    }

    void skipTo(long drawn) {
        count = drawn;
    }

    boolean isSeeded() {
        return origin != 0;
    }

    void seed(long seed) {
        origin = seed;
    }

    private static long threadId() {
        return UnsafeApi.getLong(Thread.currentThread(), THREAD_ID);
    }

    private static int slot(long thread) {
        return (int) thread & (SLOTS - 1);
    }
}
