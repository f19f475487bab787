package vmpi.vprotocol.image.jdk;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TimerTask;
import org.jspecify.annotations.Nullable;
import vmpi.error.OwnCode;
import vmpi.vprotocol.image.jvm.Jvm;

/** The threads of timers and loggers that keep nothing on their stacks while they are idle, and so can be started anew. */
final class ServiceThreads {
    private static final String TIMER = "java.util.TimerThread";

    /** The state of a {@link TimerTask}. */
    private static final int CANCELLED = 3;

    /** By the class of the thread or its task: the fields that lead from that to its queue. */
    private static final Map<String, List<String>> QUEUES = Map.of(
            TIMER,
            List.of("queue", "queue"),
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

    /** The queue is looked at first: a thread still counts as waiting for a moment after something has been put there. */
    static boolean isIdle(Thread thread) {
        Object queue = requireNonNull(serviceOf(thread));
        for (String field : requireNonNull(QUEUES.get(queue.getClass().getName()))) {
            queue = Jvm.get(queue, field);
        }
        boolean empty = queue instanceof Collection<?> items
                ? items.isEmpty()
                : Arrays.stream((Object[]) queue).allMatch(Objects::isNull);
        return empty
                && thread.getState() == Thread.State.WAITING
                && Arrays.stream(thread.getStackTrace())
                        .filter(frame -> !OwnCode.isVmpi(frame))
                        .takeWhile(frame -> "java.base".equals(frame.getModuleName()))
                        .anyMatch(frame -> frame.getMethodName().equals("take")
                                || frame.getMethodName().equals("wait"));
    }

    /** Empties the queue of a timer all of whose tasks have been cancelled, as its own thread may at any time. */
    static void dropCancelledTasks(Thread thread) {
        if (!thread.getClass().getName().equals(TIMER)) {
            return;
        }
        Object queue = Jvm.get(thread, "queue");
        synchronized (queue) {
            List<TimerTask> tasks = Arrays.stream((TimerTask[]) Jvm.get(queue, "queue"))
                    .filter(Objects::nonNull)
                    .toList();
            if (!tasks.isEmpty() && tasks.stream().allMatch(ServiceThreads::isCancelled)) {
                Jvm.call(queue.getClass(), queue, "clear");
                queue.notifyAll();
            }
        }
    }

    private static boolean isCancelled(TimerTask task) {
        return Objects.equals(Jvm.read(Jvm.field(TimerTask.class, "state"), task), CANCELLED);
    }

    private static @Nullable Object serviceOf(Thread thread) {
        Object task = OtherThreads.taskOf(thread);
        Object service = task == null ? thread : task;
        return QUEUES.containsKey(service.getClass().getName()) ? service : null;
    }
}
