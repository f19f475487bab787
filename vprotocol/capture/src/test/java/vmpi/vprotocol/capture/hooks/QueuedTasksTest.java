package vmpi.vprotocol.capture.hooks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import vmpi.vprotocol.capture.strand.TestStrands;

/** The pools here start no thread, since their queues are filled directly. */
class QueuedTasksTest {
    private static final int MANY = 200_000;

    private final QueuedTasks queued = new QueuedTasks();
    private final Runnable task = new FutureTask<>(() -> 0);

    @Test
    void aTaskThatWaitsInTwoPoolsKeepsAllItsStrands() {
        ThreadPoolExecutor first = newPool();
        ThreadPoolExecutor second = newPool();
        for (int id = 0; id < 2 * MANY; id++) {
            ThreadPoolExecutor pool = id < MANY ? first : second;
            queued.add(task, TestStrands.withId(id), pool);
            pool.getQueue().add(task);
        }

        assertThat(queued.take(task).id()).isZero();
    }

    @Test
    void theStrandsOfATaskThatAPoolKeepsDroppingDoNotPileUp() {
        ThreadPoolExecutor pool = newPool();
        for (int id = 0; id < MANY; id++) {
            queued.add(task, TestStrands.withId(id), pool);
        }

        assertThat(queued.take(task).id()).isGreaterThan(MANY / 2);
    }

    private static ThreadPoolExecutor newPool() {
        return new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
    }
}
