package programs.everyday;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;

/** What is made or read before the loop, and used in every round: a worker thread, a starting time, and objects. */
final class Lasting {
    private static final class Failure extends Exception {
        private static final long serialVersionUID = 1;
    }

    private Lasting() {}

    static void addTo(Map<String, Callable<Object>> cases) {
        add(cases, "the set-up");
    }

    /** This is also called between {@code Checkpoint.restore} and the loop. */
    static void add(Map<String, Callable<Object>> cases, String when) {
        long began = Workers.work();
        long ofTasks =
                LongStream.range(0, 8).parallel().map(i -> Workers.work()).sum();
        cases.put("values of " + when, () -> List.of(began, ofTasks));
        int[] row = {1};
        Runnable lambda = () -> row[0]++;
        Object[] made = {
            row,
            row.clone(),
            (new double[2][2])[1],
            lambda,
            new AtomicLong(began < 0 ? 1 : 2),
            new Failure(),
            new Object()
        };
        cases.put("objects of " + when, () -> Arrays.hashCode(made));

        BlockingQueue<Integer> requests = new LinkedBlockingQueue<>();
        BlockingQueue<Long> answers = new LinkedBlockingQueue<>();
        Workers.daemon(() -> serve(requests, answers)).start();
        cases.put("a thread of " + when, () -> {
            requests.add(1);
            return answers.take();
        });
    }

    private static void serve(BlockingQueue<Integer> requests, BlockingQueue<Long> answers) {
        long drawn = ThreadLocalRandom.current().nextLong();
        try {
            while (requests.take() > 0) {
                answers.add(drawn ^ Workers.work());
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
