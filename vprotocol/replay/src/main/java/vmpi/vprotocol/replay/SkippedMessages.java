package vmpi.vprotocol.replay;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import vmpi.memory.Region;
import vmpi.pml.Checkpointer;
import vmpi.pml.Header;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.store.DamagedLogException;

/**
 * Copies of the messages that the program has skipped: it has seen them, or later ones from the same sender, and has yet to receive
 * them. A sender's log is trimmed only up to the first message that is still needed, so each checkpoint holds these itself. A copy
 * stays until its message has been received, since the sender may no longer have it.
 */
final class SkippedMessages {
    private record Name(int peer, long number) {
        Name(Header message) {
            this(message.peer, message.number);
        }
    }

    private final ReceivedMessages received;
    private final long mostBytes;
    private final Map<Name, byte[]> copies = new HashMap<>();
    private long bytes;

    SkippedMessages(ReceivedMessages received, LogLimits limits) {
        this.received = received;
        this.mostBytes = Math.min(
                limits.geometry().segmentBytes() / 2, Runtime.getRuntime().maxMemory() / 16);
    }

    /**
     * Copies as many of these unmatched messages as fit, and marks them as {@linkplain Header#saved saved}. A synchronous message is left
     * to its sender, which takes the release of a message for its match.
     */
    void keep(List<Header> unmatched) {
        for (Header message : unmatched) {
            if (!copies.containsKey(new Name(message)) && !message.synchronous && bytes + message.length <= mostBytes) {
                copy(message);
            }
            message.saved = copies.containsKey(new Name(message));
        }
    }

    /** Comes once a checkpoint has been written. Until then, a matched probe may hold a message that is not among the unmatched. */
    void dropAllBut(List<Header> saved) {
        copies.keySet().retainAll(saved.stream().map(Name::new).collect(Collectors.toSet()));
        bytes = saved.stream().mapToLong(message -> message.length).sum();
    }

    /** They are those that {@link #keep} has just marked. */
    void write(List<Header> saved, Checkpointer.Sink out) {
        saved.forEach(message -> out.writeBytes(requireNonNull(copies.get(new Name(message)))));
    }

    void add(Header message, byte[] payload) {
        copies.put(new Name(message), payload);
        bytes += payload.length;
    }

    /** As {@link ReceivedMessages#fetch}, but returns false if there is no copy. */
    boolean fetch(Header message, Region into) {
        byte[] payload = copies.isEmpty() ? null : copies.get(new Name(message));
        if (payload != null) {
            Region.of(payload).copyTo(0, into, 0, Math.min(payload.length, into.length()));
        }
        return payload != null;
    }

    private void copy(Header message) {
        try {
            byte[] payload = new byte[(int) message.length];
            received.fetch(message, Region.of(payload));
            add(message, payload);
        } catch (DamagedLogException | OutOfMemoryError e) {
            // The message stays with its sender, whose log the job may never need.
        }
    }
}
