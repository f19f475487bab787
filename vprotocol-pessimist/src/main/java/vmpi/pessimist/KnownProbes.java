package vmpi.pessimist;

import java.util.stream.LongStream;
import org.agrona.collections.Long2LongHashMap;
import vmpi.pml.Envelope;
import vmpi.pml.Host;

/**
 * What non-blocking probes have found. While such a message waits, the same probe finds it again, live and in replay
 * alike: that is no choice, and is not logged, so a loop that keeps finding one message does not fill the disk.
 */
final class KnownProbes {
    private static final int LIMIT = 1 << 12;
    private static final int NUMBER_BITS = 48;
    private static final long UNKNOWN = -1;

    private final Host host;
    private final Long2LongHashMap found = new Long2LongHashMap(UNKNOWN);

    KnownProbes(Host host) {
        this.host = host;
    }

    /** Remembers the outcome of a logged probe, whose arguments are summed up in {@code probe}. */
    void remember(long probe, Envelope outcome) {
        if (found.size() == LIMIT) {
            found.clear();
        }
        found.put(probe, pack(outcome));
    }

    void forget() {
        if (!found.isEmpty()) {
            found.clear();
        }
    }

    /** Each probe, and what it has found. */
    long[] state() {
        LongStream.Builder state = LongStream.builder();
        found.forEachLong((probe, message) -> state.add(probe).add(message));
        return state.build().toArray();
    }

    void restore(long[] state) {
        for (int i = 0; i < state.length; i += 2) {
            found.put(state[i], state[i + 1]);
        }
    }

    boolean findsAgain(long probe, int tag, long context, Envelope outcome) {
        long message = found.get(probe);
        return message != UNKNOWN
                && host.peek((int) (message >>> NUMBER_BITS), tag, context, outcome)
                && pack(outcome) == message;
    }

    private static long pack(Envelope message) {
        return (long) message.peer() << NUMBER_BITS | message.number();
    }
}
