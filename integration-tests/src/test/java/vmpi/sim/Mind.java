package vmpi.sim;

import java.util.Arrays;
import java.util.SplittableRandom;
import vmpi.request.Outcome;

/** A program's state: a digest of all that it has seen, from which all its decisions and payloads follow. */
final class Mind {
    private static final int ROUND = 0;
    private static final int DIGEST = 1;
    private static final int LINES = 2;

    /** All that a checkpoint needs. */
    final long[] state = new long[3];

    private final Node node;

    Mind(Node node, long seed) {
        this.node = node;
        absorb(seed + node.rank());
    }

    int round() {
        return (int) state[ROUND];
    }

    void endRound() {
        state[ROUND]++;
        node.observe("the digest", state[DIGEST]);
    }

    void absorb(long value) {
        long mixed = (state[DIGEST] + value + 1) * 0x9E3779B97F4A7C15L;
        state[DIGEST] = mixed ^ (mixed >>> 29);
    }

    boolean absorb(boolean value) {
        absorb(value ? 1 : 0);
        return value;
    }

    void absorb(Outcome outcome, byte[] buffer) {
        absorb(outcome.source());
        absorb(outcome.tag());
        absorb(outcome.bytes());
        absorb(Arrays.hashCode(buffer));
    }

    /** A number below {@code bound}. */
    int choose(int bound) {
        absorb(bound);
        return (int) ((state[DIGEST] >>> 33) % bound);
    }

    long[] longs(int count) {
        absorb(count);
        return new SplittableRandom(state[DIGEST]).longs(count).toArray();
    }

    byte[] fill(byte[] bytes) {
        absorb(bytes.length);
        new SplittableRandom(state[DIGEST]).nextBytes(bytes);
        return bytes;
    }

    void print() {
        node.print(state[LINES]++, Long.toHexString(state[DIGEST]));
    }
}
