package vmpi.vprotocol.capture.strand;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * The threads that the set-up has started. A process that jumps to a checkpoint has started them anew, so a checkpoint
 * holds the strand of each that is still alive. Any thread may call it.
 */
final class SetUpThreads {
    private static final int FEW = 64;
    private static final long LONGEST_START_NS = TimeUnit.SECONDS.toNanos(1);
    private static final long PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(1);

    /** A thread that has ended may still hold its task, with all that this has captured, and its strand may hold the thread. */
    private record Member(WeakReference<Strand> strand, WeakReference<Thread> thread) {}

    private final Map<Long, Member> threads = new ConcurrentHashMap<>();
    private volatile int pruneAt = FEW;

    /** The calling thread has this strand. */
    void add(Strand strand) {
        threads.put(strand.id(), new Member(new WeakReference<>(strand), new WeakReference<>(Thread.currentThread())));
        if (threads.size() > pruneAt) {
            pruneAt = 2 * alive().size() + FEW;
        }
    }

    /** The strands of those that have not ended. */
    List<Strand> alive() {
        List<Strand> strands = new ArrayList<>();
        for (Iterator<Member> members = threads.values().iterator(); members.hasNext(); ) {
            Member member = members.next();
            Thread thread = member.thread().get();
            Strand strand = member.strand().get();
            if (thread != null && strand != null && thread.isAlive()) {
                strands.add(strand);
            } else {
                members.remove();
            }
        }
        return strands;
    }

    /**
     * Gives the other threads a moment to come to where they wait for work. What one draws as it starts must come from
     * the beginning of its sequences, and not from where the checkpoint has them.
     */
    static void awaitIdle() {
        long endNs = System.nanoTime() + LONGEST_START_NS;
        while (isAnotherBusy() && System.nanoTime() - endNs < 0) {
            LockSupport.parkNanos(PAUSE_NS);
        }
    }

    private static boolean isAnotherBusy() {
        Thread[] all = new Thread[2 * Thread.activeCount()];
        return Arrays.stream(all, 0, Thread.enumerate(all))
                .filter(thread -> !thread.equals(Thread.currentThread())
                        && !thread.getName().startsWith("vmpi-"))
                .anyMatch(SetUpThreads::isBusy);
    }

    /** A thread that waits for a socket or for input is runnable too, but inside a native method. */
    private static boolean isBusy(Thread thread) {
        StackTraceElement[] stack = thread.getStackTrace();
        Thread.State state = thread.getState();
        return state == Thread.State.BLOCKED
                || (state == Thread.State.RUNNABLE && (stack.length == 0 || !stack[0].isNativeMethod()));
    }
}
