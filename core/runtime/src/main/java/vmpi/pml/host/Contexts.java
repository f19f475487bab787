package vmpi.pml.host;

import java.util.Collection;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** The matching queues of each context. They are made on first use, since a message may come before its communicator. */
final class Contexts {
    static final class Queues {
        final long context;
        final PostedQueue posted = new PostedQueue();
        final UnexpectedQueue unexpected = new UnexpectedQueue();
        private boolean retired;

        private Queues(long context) {
            this.context = context;
        }
    }

    private final Long2ObjectHashMap<Queues> all = new Long2ObjectHashMap<>();
    private @Nullable Queues recent;

    Queues of(long context) {
        Queues queues = recent;
        if (queues == null || queues.context != context) {
            queues = all.computeIfAbsent(context, Queues::new);
            recent = queues;
        }
        return queues;
    }

    Collection<Queues> all() {
        return all.values();
    }

    void retire(long context) {
        Queues queues = of(context);
        queues.retired = true;
        dropIfSpent(queues);
    }

    void dropIfSpent(Queues queues) {
        if (queues.retired && queues.posted.isEmpty() && queues.unexpected.isEmpty()) {
            all.remove(queues.context);
            recent = null;
        }
    }

    void clear() {
        all.clear();
        recent = null;
    }
}
