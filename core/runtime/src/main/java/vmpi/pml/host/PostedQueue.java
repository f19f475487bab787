package vmpi.pml.host;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.function.Consumer;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The receives of one context that wait for a message. Most are matched in the order of their posting, and so stay in a
 * plain queue. Those that a message has skipped move to an index, where all with the same source and tag form a
 * circular list, oldest first. A message thus finds its receive in at most four look-ups, however many wait.
 */
final class PostedQueue {
    private final Long2ObjectHashMap<Request> circles = new Long2ObjectHashMap<>();
    private final int[] counts = new int[Pattern.COUNT];

    /** The receives that no message has skipped. Each is newer than all in the index. */
    private final ArrayDeque<Request> fresh = new ArrayDeque<>();

    boolean isEmpty() {
        return circles.isEmpty() && fresh.isEmpty();
    }

    void add(Request receive) {
        receive.posted = true;
        fresh.addLast(receive);
    }

    /** The oldest receive, if no message has skipped any; otherwise null. */
    @Nullable
    Request oldestInOrder() {
        return circles.isEmpty() ? fresh.peekFirst() : null;
    }

    /** Removes that one. */
    void removeOldest() {
        fresh.removeFirst().posted = false;
    }

    /** Removes the oldest receive that matches, and returns it. */
    @Nullable
    Request take(int source, int tag) {
        Request found = circles.isEmpty() ? null : takeIndexed(source, tag);
        while (found == null && !fresh.isEmpty()) {
            Request oldest = fresh.removeFirst();
            if (Pattern.matches(oldest.postedSource, oldest.asked.tag, source, tag)) {
                found = oldest;
                found.posted = false;
            } else {
                index(oldest);
            }
        }
        return found;
    }

    void remove(Request receive) {
        while (receive.next == null) {
            index(fresh.removeFirst());
        }
        unlink(receive);
    }

    void forEach(Consumer<Request> action) {
        for (Request first : circles.values()) {
            Request receive = first;
            do {
                action.accept(receive);
                receive = requireNonNull(receive.next);
            } while (receive != first);
        }
        fresh.forEach(action);
    }

    private void index(Request receive) {
        counts[Pattern.of(receive.postedSource, receive.asked.tag)]++;
        Request first = circles.putIfAbsent(Pattern.key(receive.postedSource, receive.asked.tag), receive);
        Request last = first == null ? receive : requireNonNull(first.previous);
        link(last, receive);
        link(receive, first == null ? receive : first);
    }

    private @Nullable Request takeIndexed(int source, int tag) {
        Request oldest = null;
        for (int pattern = 0; pattern < Pattern.COUNT; pattern++) {
            Request first = counts[pattern] == 0 ? null : circles.get(Pattern.key(pattern, source, tag));
            if (first != null && (oldest == null || first.number() < oldest.number())) {
                oldest = first;
            }
        }
        if (oldest != null) {
            unlink(oldest);
        }
        return oldest;
    }

    @SuppressWarnings("ReferenceEquality")
    private void unlink(Request receive) {
        counts[Pattern.of(receive.postedSource, receive.asked.tag)]--;
        long key = Pattern.key(receive.postedSource, receive.asked.tag);
        Request next = requireNonNull(receive.next);
        if (next == receive) {
            circles.remove(key);
        } else {
            link(requireNonNull(receive.previous), next);
            circles.replace(key, receive, next);
        }
        receive.next = null;
        receive.previous = null;
        receive.posted = false;
    }

    private static void link(Request before, Request after) {
        before.next = after;
        after.previous = before;
    }
}
