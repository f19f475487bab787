package vmpi.vprotocol.image.jdk;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import vmpi.error.OwnCode;
import vmpi.vprotocol.image.jvm.Jvm;

/** The threads of timers and loggers that keep nothing on their stacks while they are idle, and so can be started anew. */
final class ServiceThreads {
    private static final String TIMER = "java.util.TimerThread";

    /** By the class of the thread or its task: the fields that lead from that to its queue. */
    private static final Map<String, List<String>> QUEUES = Map.of(
            "ch.qos.logback.core.AsyncAppenderBase$Worker",
            List.of("this$0", "blockingQueue"),
            "org.apache.logging.log4j.core.appender.AsyncAppenderEventDispatcher",
            List.of("queue"),
            "org.apache.log4j.AsyncAppender$Dispatcher",
            List.of("buffer"));

    private ServiceThreads() {}

    static boolean includes(Thread thread) {
        return serviceOf(thread) != null;
    }

    static boolean isTimer(Thread thread) {
        return thread.getClass().getName().equals(TIMER);
    }

    /** The queue is looked at first: a thread still counts as waiting for a moment after something has been put there. */
    static boolean isIdle(Thread thread) {
        Object service = requireNonNull(serviceOf(thread));
        boolean waits =
                isTimer(thread) ? isTimerAtRest(thread) : isEmpty(service) && thread.getState() == Thread.State.WAITING;
        return waits && waitsForWork(thread, service.getClass().getName());
    }

    /** While the caller has its queue locked, it cannot get any further. */
    private static boolean isTimerAtRest(Thread timer) {
        return switch (timer.getState()) {
            case WAITING, TIMED_WAITING -> true;
            case BLOCKED -> Thread.holdsLock(Jvm.get(timer, "queue"));
            default -> false;
        };
    }

    private static boolean isEmpty(Object service) {
        Object queue = service;
        for (String field : requireNonNull(QUEUES.get(service.getClass().getName()))) {
            queue = Jvm.get(queue, field);
        }
        return ((Collection<?>) queue).isEmpty();
    }

    /** A task or an appender may wait too, in a method of its own. */
    private static boolean waitsForWork(Thread thread, String service) {
        List<StackTraceElement> inside = Arrays.stream(thread.getStackTrace())
                .filter(frame -> !OwnCode.isVmpi(frame))
                .takeWhile(frame -> !frame.getClassName().equals(service))
                .toList();
        return inside.stream().allMatch(frame -> "java.base".equals(frame.getModuleName()))
                && inside.stream()
                        .anyMatch(frame -> frame.getMethodName().equals("take")
                                || frame.getMethodName().equals("wait"));
    }

    private static @Nullable Object serviceOf(Thread thread) {
        Object task = OtherThreads.taskOf(thread);
        Object service = task == null ? thread : task;
        return isTimer(thread) || QUEUES.containsKey(service.getClass().getName()) ? service : null;
    }
}
