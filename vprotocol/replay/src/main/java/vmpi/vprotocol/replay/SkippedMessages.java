package vmpi.vprotocol.replay;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import org.agrona.collections.Long2LongHashMap;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;
import vmpi.pml.Checkpointer;
import vmpi.pml.Header;
import vmpi.vprotocol.checkpoint.CheckpointStore;
import vmpi.vprotocol.checkpoint.SavedPayloads;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.store.DamagedLogException;

/**
 * The messages that the program has skipped: it has seen them, or later ones from the same sender, and has yet to receive them.
 * A sender's log is trimmed only up to the first message that is still needed, so each checkpoint holds these itself. A payload
 * goes from its sender's log into one checkpoint, and from there into the next, and is never in memory as a whole.
 */
final class SkippedMessages {
    /** A payload has failed halfway. The next try at the checkpoint takes it from elsewhere, or leaves it to its sender. */
    static final class Unreadable extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unreadable(DamagedLogException cause) {
            super(cause);
        }
    }

    private record Source(long sequence, SavedPayloads payloads) {}

    private final ReceivedMessages received;
    private final CheckpointStore store;

    /** The retained checkpoints that have saved any, newest first. */
    private final List<Source> sources = new ArrayList<>();

    /** By sender, the first message that the latest save has had to leave in its log, which may be damaged and yet never needed. */
    private final Long2LongHashMap firstMissing = new Long2LongHashMap(Long.MAX_VALUE);

    SkippedMessages(ReceivedMessages received, CheckpointStore store) {
        this.received = received;
        this.store = store;
    }

    /** Each save tries the senders' logs afresh. */
    void beforeSave() {
        firstMissing.clear();
    }

    /** Says which of these the next checkpoint will {@linkplain Header#saved hold}. */
    void mark(List<Header> unmatched) {
        for (Header message : unmatched) {
            message.saved = holderOf(message) != null || message.number < firstMissing.get(message.peer);
        }
    }

    /** Writes the payloads of those that {@link #mark} has just marked, or throws {@link Unreadable}. */
    void write(List<Header> saved, Checkpointer.Sink out) {
        for (Header message : saved) {
            SavedPayloads holder = holderOf(message);
            try {
                if (holder == null) {
                    received.copy(message, out);
                } else {
                    holder.copy(message, out);
                }
            } catch (DamagedLogException e) {
                if (holder == null) {
                    firstMissing.put(message.peer, message.number);
                }
                throw new Unreadable(e);
            }
        }
    }

    /** There is no room for all of these. Returns whether the next try will leave out any. */
    boolean leaveToSenders(List<Header> saved) {
        List<Header> atSenders =
                saved.stream().filter(message -> holderOf(message) == null).toList();
        atSenders.forEach(message -> firstMissing.put(message.peer, 0));
        return !atSenders.isEmpty();
    }

    /** This checkpoint has just been written, or restored. */
    void add(Snapshot checkpoint) {
        if (!checkpoint.host().saved().isEmpty()) {
            sources.add(0, new Source(checkpoint.sequence(), store.payloads(checkpoint.sequence())));
        }
    }

    /** Comes before these checkpoints are deleted. */
    void dropIf(LongPredicate unwanted) {
        sources.stream()
                .filter(source -> unwanted.test(source.sequence()))
                .forEach(source -> source.payloads().close());
        sources.removeIf(source -> unwanted.test(source.sequence()));
    }

    /** As {@link ReceivedMessages#fetch}, but returns false if no checkpoint has the message. */
    boolean fetch(Header message, Region into) {
        for (SavedPayloads holder = holderOf(message); holder != null; holder = holderOf(message)) {
            try {
                holder.copy(message, filling(into));
                return true;
            } catch (DamagedLogException e) {
                // The other checkpoint, or the sender, may have it too.
            }
        }
        return false;
    }

    private @Nullable SavedPayloads holderOf(Header message) {
        for (int i = 0; i < sources.size(); i++) {
            if (sources.get(i).payloads().has(message)) {
                return sources.get(i).payloads();
            }
        }
        return null;
    }

    /** It drops what does not fit. */
    private static Checkpointer.Sink filling(Region into) {
        return new Checkpointer.Sink() {
            private long filled;

            @Override
            public void write(Region bytes) {
                long count = Math.min(bytes.length(), into.length() - filled);
                bytes.copyTo(0, into, filled, count);
                filled += count;
            }
        };
    }
}
