package vmpi.vprotocol.capture.hooks;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.capture.strand.Strand;

/**
 * The strands of the plain {@link Runnable}s that wait in thread pools, where the program can see each task as it is. A
 * task may wait many times over, and may never run. Any thread may call it.
 */
final class QueuedTasks {
    /** A pool may drop a task unseen. So of one task it keeps at most so many more strands than its pools have tasks waiting. */
    private static final int MOST_UNEXPLAINED = 1 << 16;

    private final Map<Key, ArrayDeque<Strand>> waiting = new HashMap<>();
    private final ReferenceQueue<Object> dropped = new ReferenceQueue<>();

    /** The pools that have been given a task with that many strands. */
    private final List<WeakReference<ThreadPoolExecutor>> crowded = new ArrayList<>();

    synchronized void add(Object task, Strand strand, ThreadPoolExecutor pool) {
        for (Object key = dropped.poll(); key != null; key = dropped.poll()) {
            waiting.remove(key);
        }
        ArrayDeque<Strand> strands = waiting.computeIfAbsent(new Key(task, dropped), key -> new ArrayDeque<>(1));
        strands.add(strand);
        if (strands.size() > MOST_UNEXPLAINED && strands.size() - MOST_UNEXPLAINED > waitingInCrowdedPools(pool)) {
            strands.remove();
        }
    }

    private long waitingInCrowdedPools(ThreadPoolExecutor newest) {
        crowded.removeIf(pool -> pool.refersTo(null) || pool.refersTo(newest));
        crowded.add(new WeakReference<>(newest));
        long tasks = 0;
        for (WeakReference<ThreadPoolExecutor> reference : crowded) {
            ThreadPoolExecutor pool = reference.get();
            tasks += pool == null ? 0 : pool.getQueue().size();
        }
        return tasks;
    }

    synchronized @Nullable Strand take(Object task) {
        Key key = new Key(task, null);
        ArrayDeque<Strand> strands = waiting.get(key);
        if (strands != null && strands.size() == 1) {
            waiting.remove(key);
        }
        return strands == null ? null : strands.remove();
    }

    /** Stands for a task by its identity, and does not keep it alive. */
    private static final class Key extends WeakReference<Object> {
        private final int hash;

        Key(Object task, @Nullable ReferenceQueue<Object> queue) {
            super(task, queue);
            this.hash = Identities.of(task);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other == this || (other instanceof Key key && !refersTo(null) && key.refersTo(get()));
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
