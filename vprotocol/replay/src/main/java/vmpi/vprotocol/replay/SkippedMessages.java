package vmpi.vprotocol.replay;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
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
    private Map<Name, byte[]> copies = new HashMap<>();

    SkippedMessages(ReceivedMessages received, LogLimits limits) {
        this.received = received;
        this.mostBytes = Math.min(
                limits.geometry().segmentBytes() / 2, Runtime.getRuntime().maxMemory() / 16);
    }

    /**
     * Copies as many of these unmatched messages as fit, marks them as {@linkplain Header#saved saved}, and drops all other copies.
     * A synchronous message is left to its sender, which takes the release of a message for its match.
     */
    void keep(List<Header> unmatched) {
        Map<Name, byte[]> kept = new HashMap<>();
        long room = mostBytes;
        for (Header message : unmatched) {
            room -= copies.containsKey(new Name(message)) ? message.length : 0;
        }
        for (Header message : unmatched) {
            byte[] payload = copies.get(new Name(message));
            if (payload == null && !message.synchronous && message.length <= room) {
                payload = copy(message);
                room -= payload == null ? 0 : message.length;
            }
            if (payload != null) {
                message.saved = true;
                kept.put(new Name(message), payload);
            }
        }
        copies = kept;
    }

    /** They are those that {@link #keep} has just marked. */
    void write(List<Header> saved, Checkpointer.Sink out) {
        saved.forEach(message -> out.writeBytes(requireNonNull(copies.get(new Name(message)))));
    }

    void restore(Header message, byte[] payload) {
        copies.put(new Name(message), payload);
    }

    /** As {@link ReceivedMessages#fetch}, but returns false if there is no copy. */
    boolean fetch(Header message, Region into) {
        byte[] payload = copies.isEmpty() ? null : copies.get(new Name(message));
        if (payload != null) {
            Region.of(payload).copyTo(0, into, 0, Math.min(payload.length, into.length()));
        }
        return payload != null;
    }

    /** Null if the sender's log is damaged or has been given up, or the heap is full. The job may never need the copy. */
    private byte @Nullable [] copy(Header message) {
        try {
            byte[] payload = new byte[(int) message.length];
            received.fetch(message, Region.of(payload));
            return payload;
        } catch (DamagedLogException | OutOfMemoryError e) {
            return null;
        }
    }
}
