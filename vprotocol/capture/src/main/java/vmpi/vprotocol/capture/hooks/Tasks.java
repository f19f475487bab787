package vmpi.vprotocol.capture.hooks;

import java.util.concurrent.CountedCompleter;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadPoolExecutor;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.capture.strand.Draws;
import vmpi.vprotocol.capture.strand.Runner;
import vmpi.vprotocol.capture.strand.Strand;

/**
 * Gives each task and class initialiser a strand of its own, since which thread runs it depends on timing. No task is
 * wrapped: the JDK's {@link FutureTask} and {@link ForkJoinTask} get a field for the strand as they are loaded.
 */
public final class Tasks {
    /** The name of that field. */
    public static final String FIELD = "vmpi$strand";

    /** That of the field in which counted completers, such as a stream's tasks, have a ticket instead. */
    public static final String TICKET_FIELD = "vmpi$ticket";

    /** The sites at which strands are made. Tasks that the program submits have been counted at 0 since format 1. */
    private static final long SUBMITTED = 0;

    private static final long FORKED = Strand.FORKED;
    private static final long SCHEDULED = 2;
    static final long STAGE = 3;
    static final long RACE = 4;

    private static final long NO_FIELD = -1;
    private static final String CONCURRENT = "java.util.concurrent.";
    private static final QueuedTasks QUEUED = new QueuedTasks();

    private Tasks() {}

    /** Ends {@link FutureTask}'s constructors. A completion service makes a second task around the first. */
    public static void futureMade(Object task) {
        String name = task.getClass().getName();
        if (!name.startsWith(CONCURRENT + "ExecutorCompletionService")) {
            adopt(task, OfFutures.OFFSET, name.startsWith(CONCURRENT + "Scheduled") ? SCHEDULED : SUBMITTED);
        }
    }

    /** Ends {@link ForkJoinTask}'s constructor. The JDK makes some tasks only if a result is late; those get none. */
    public static void forkMade(Object task) {
        if (hasTicket(task)) {
            Runner runner = ProcessCapture.STRANDS.ofThisThread();
            UnsafeApi.putLong(task, OfForks.TICKET_OFFSET, runner.worksForVmpi() ? Runner.NO_TICKET : runner.fork());
        } else if (task.getClass().getClassLoader() != null
                || !task.getClass().getName().startsWith(CONCURRENT)) {
            adopt(task, OfForks.OFFSET, FORKED);
        } else if (task.getClass().getName().startsWith(CONCURRENT + "CompletableFuture$Async")) {
            adopt(task, OfForks.OFFSET, SUBMITTED);
        } else if (task.getClass().getName().startsWith(CONCURRENT + "DelayScheduler")) {
            adopt(task, OfForks.OFFSET, SCHEDULED);
        }
    }

    /** Ends the constructors of the fork-join tasks that run a {@code body}. Virtual threads are scheduled by these. */
    public static void adapterMade(Object task, Object body) {
        if (!(body instanceof Future) && !body.getClass().getName().startsWith("java.lang.VirtualThread")) {
            adopt(task, OfForks.OFFSET, SUBMITTED);
        }
    }

    /** Begins {@code ThreadPoolExecutor.execute}. */
    public static void queued(@Nullable Object task, Object pool) {
        Strand strand = task == null || task instanceof Future ? null : child(SUBMITTED);
        if (task != null && strand != null) {
            QUEUED.add(task, strand, (ThreadPoolExecutor) pool);
        }
    }

    public static void enterQueued(Object task) {
        enter(task instanceof Future ? null : QUEUED.take(task));
    }

    /** Several threads may try to run the task. */
    public static void enterFuture(Object task) {
        ProcessCapture.STRANDS.ofThisThread().enterShared(strandAt(task, OfFutures.OFFSET));
    }

    /** This thread is the one that runs it. */
    public static void futureBegins() {
        Draws.claimAhead();
    }

    public static void enterFork(Object task) {
        long ticket = ticketOf(task);
        if (ticket == Runner.NO_TICKET) {
            enter(strandAt(task, OfForks.OFFSET));
        } else {
            UnsafeApi.putLong(task, OfForks.TICKET_OFFSET, Runner.rerun(ticket));
            ProcessCapture.STRANDS.ofThisThread().enter(ticket);
        }
    }

    public static void enterInitializer(String className) {
        boolean own = !ProcessCapture.get().first().beganInFormat1();
        enter(own ? ProcessCapture.STRANDS.ofInitializer(className) : null);
    }

    /** Follows each of the methods that enter a strand. */
    public static void leave() {
        ProcessCapture.STRANDS.ofThisThread().leave();
    }

    /** A parallel stream combines two results in whichever task finishes last. */
    public static void onCompletion(CountedCompleter<?> task, CountedCompleter<?> caller) {
        if (task == caller && task.getClass().getClassLoader() == null) {
            // A stream's leaf, which always completes itself.
            task.onCompletion(caller);
            return;
        }
        Runner runner = ProcessCapture.STRANDS.ofThisThread();
        long ticket = ticketOf(task);
        if (ticket == Runner.NO_TICKET) {
            runner.enter(null);
        } else {
            runner.enter(Runner.sequel(ticket));
        }
        try {
            task.onCompletion(caller);
        } catch (RuntimeException | Error e) {
            OwnFrames.removeFrom(e);
            throw e;
        } finally {
            runner.leave();
        }
    }

    /** Null if it is neither of the JDK's kinds of task. */
    static @Nullable Strand strandOf(Object future) {
        if (future instanceof FutureTask) {
            return strandAt(future, OfFutures.OFFSET);
        }
        return future instanceof ForkJoinTask ? strandAt(future, OfForks.OFFSET) : null;
    }

    static @Nullable Strand child(long site) {
        Runner runner = ProcessCapture.STRANDS.ofThisThread();
        return runner.worksForVmpi() ? null : runner.strand().child(site);
    }

    static Runner enter(@Nullable Strand strand) {
        Runner runner = ProcessCapture.STRANDS.ofThisThread();
        runner.enter(strand);
        return runner;
    }

    private static boolean hasTicket(Object task) {
        return task instanceof CountedCompleter && OfForks.TICKET_OFFSET != NO_FIELD;
    }

    private static long ticketOf(Object task) {
        return OfForks.TICKET_OFFSET == NO_FIELD ? Runner.NO_TICKET : UnsafeApi.getLong(task, OfForks.TICKET_OFFSET);
    }

    private static void adopt(Object task, long offset, long site) {
        if (offset != NO_FIELD) {
            UnsafeApi.putReference(task, offset, child(site));
        }
    }

    private static @Nullable Strand strandAt(Object task, long offset) {
        return offset == NO_FIELD ? null : (Strand) UnsafeApi.getReference(task, offset);
    }

    /** A class that was loaded before vmpi, by another agent, can be given no field. */
    private static long offsetIn(Class<?> type, String field) {
        try {
            return UnsafeApi.objectFieldOffset(type.getDeclaredField(field));
        } catch (NoSuchFieldException e) {
            return NO_FIELD;
        }
    }

    private static final class OfFutures {
        static final long OFFSET = offsetIn(FutureTask.class, FIELD);
    }

    private static final class OfForks {
        static final long OFFSET = offsetIn(ForkJoinTask.class, FIELD);
        static final long TICKET_OFFSET = offsetIn(ForkJoinTask.class, TICKET_FIELD);
    }
}
