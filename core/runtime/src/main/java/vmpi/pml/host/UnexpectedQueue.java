package vmpi.pml.host;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;
import vmpi.pml.Pml;

/**
 * The messages of one context that wait for a receive. A message is in one circular list per pattern, in order of
 * arrival, so a receive finds its message in one look-up. A pattern's lists are built only once a receive needs them.
 */
final class UnexpectedQueue {
    private final Long2ObjectHashMap<Message> circles = new Long2ObjectHashMap<>();
    private int patterns = 1 << Pattern.ANYTHING;

    boolean isEmpty() {
        return circles.isEmpty();
    }

    void add(Message message) {
        for (int left = patterns; left != 0; left &= left - 1) {
            append(Integer.numberOfTrailingZeros(left), message);
        }
    }

    /** The oldest message that matches. */
    @Nullable
    Message find(int source, int tag) {
        if (circles.isEmpty()) {
            return null;
        }
        int pattern = Pattern.of(source, tag);
        if ((patterns & 1 << pattern) == 0) {
            patterns |= 1 << pattern;
            forEach(message -> append(pattern, message));
        }
        return circles.get(Pattern.key(source, tag));
    }

    /** A particular message, or null. It looks at every one. */
    @Nullable
    Message withNumber(int source, long number) {
        Message first = circles.get(Pattern.key(Pml.ANY_SOURCE, Pml.ANY_TAG));
        Message message = first;
        while (message != null && (message.peer != source || message.number != number)) {
            Message next = next(Pattern.ANYTHING, message);
            message = next == first ? null : next;
        }
        return message;
    }

    void remove(Message message) {
        for (int left = patterns; left != 0; left &= left - 1) {
            unlink(Integer.numberOfTrailingZeros(left), message);
        }
    }

    /** Visits the messages in their order of arrival. */
    void forEach(Consumer<Message> action) {
        Message first = circles.get(Pattern.key(Pml.ANY_SOURCE, Pml.ANY_TAG));
        for (Message message = first; message != null; ) {
            action.accept(message);
            Message next = next(Pattern.ANYTHING, message);
            message = next == first ? null : next;
        }
    }

    private void append(int pattern, Message message) {
        Message first = circles.putIfAbsent(Pattern.key(pattern, message.peer, message.tag), message);
        link(pattern, first == null ? message : previous(pattern, first), message);
        link(pattern, message, first == null ? message : first);
    }

    private void unlink(int pattern, Message message) {
        long key = Pattern.key(pattern, message.peer, message.tag);
        Message next = next(pattern, message);
        if (next == message) {
            circles.remove(key);
        } else {
            link(pattern, previous(pattern, message), next);
            circles.replace(key, message, next);
        }
        message.links[2 * pattern] = null;
        message.links[2 * pattern + 1] = null;
    }

    private static Message next(int pattern, Message message) {
        return requireNonNull(message.links[2 * pattern]);
    }

    private static Message previous(int pattern, Message message) {
        return requireNonNull(message.links[2 * pattern + 1]);
    }

    private static void link(int pattern, Message before, Message after) {
        before.links[2 * pattern] = after;
        after.links[2 * pattern + 1] = before;
    }
}
