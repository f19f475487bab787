package vmpi.pessimist;

import static java.util.Objects.requireNonNull;

import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.capture.strand.Runner;
import vmpi.vprotocol.capture.strand.Strand;
import vmpi.vprotocol.capture.strand.Strands;
import vmpi.vprotocol.capture.strand.ThreadHandle;
import vmpi.vprotocol.log.Call;
import vmpi.vprotocol.log.EventRecord;
import vmpi.vprotocol.replay.CallSequence;
import vmpi.vprotocol.replay.EventLog;

/**
 * Knows which strand made the latest call, the <em>holder</em>, and logs a <em>turn</em> when another makes the next.
 *
 * <p>A blocked call is <em>suspended</em> when another thread begins one. If it then ends, it <em>resumes</em>: it takes
 * a second position in the sequence of calls, where its outcome is logged. A blocked thread that merely looks for
 * messages takes no turn, and the matches that it makes belong to the latest position.
 */
@SuppressWarnings("ReferenceEquality")
final class Turns {
    /** A thread or task that was found inside a call. */
    record Blocked(ThreadHandle thread, Runner runner, Strand strand) {
        boolean isRunning() {
            return thread.isAlive() && runner.strand() == strand;
        }

        @Override
        public String toString() {
            return "the thread " + thread;
        }
    }

    private final Strands strands;
    private final CallSequence calls;
    private final EventLog events;
    private final IdentityHashMap<ThreadHandle, Call> suspended = new IdentityHashMap<>();
    private final IdentityHashMap<ThreadHandle, Runner> runners = new IdentityHashMap<>();

    /** Null if the next call is a turn, whoever makes it. */
    private @Nullable ThreadHandle thread;

    private Runner runner;
    private Strand strand;

    /** The calling thread is the first holder. */
    Turns(Strands strands, CallSequence calls, EventLog events) {
        this.strands = strands;
        this.calls = calls;
        this.events = events;
        this.runner = strands.ofThisThread();
        this.thread = runner.thread();
        this.strand = runner.strand();
    }

    boolean isHolder() {
        return !isSuspended() && runner.strand() == strand;
    }

    /** For a thread inside a call: whether another has made a call since. */
    boolean isSuspended() {
        return thread == null || !thread.isCurrent();
    }

    long holderId() {
        return strand.id();
    }

    ThreadHandle caller() {
        return strands.ofThisThread().thread();
    }

    long callerId() {
        return strands.current().id();
    }

    Call suspendedCall() {
        return requireNonNull(suspended.get(caller()));
    }

    /** Begins a live call of a thread that is not the holder. */
    void log(Call call, long arguments, boolean resumes) {
        boolean suspends = take();
        calls.begin(call, arguments);
        events.logTurn(strand.id(), suspends, resumes);
    }

    /** Makes the caller the holder. Returns whether that suspends a call, as {@link EventRecord#suspends} records. */
    boolean take() {
        boolean suspends = isHolderBlocked();
        if (suspends) {
            suspended.put(thread, calls.call());
            runners.put(thread, runner);
        }
        runner = strands.ofThisThread();
        thread = runner.thread();
        strand = runner.strand();
        suspended.remove(thread);
        runners.remove(thread);
        return suspends;
    }

    /** A process that starts from here will not know the holder, and takes it to be the strand {@code assumed}. */
    void forgetHolderUnless(long assumed) {
        if (strand.id() != assumed) {
            thread = null;
        }
    }

    /** Another thread that is blocked inside a call; null if there is none. */
    @Nullable
    Blocked blocked() {
        if (isHolderBlocked()) {
            return new Blocked(requireNonNull(thread), runner, strand);
        }
        if (suspended.isEmpty()) {
            return null;
        }
        ThreadHandle other = suspended.keySet().iterator().next();
        Runner its = requireNonNull(runners.get(other));
        return new Blocked(other, its, its.strand());
    }

    private boolean isHolderBlocked() {
        return calls.isInCall() && thread != null && !thread.isCurrent();
    }
}
