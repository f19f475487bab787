package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.function.Executable;

/** Seeded damage to valid input, and what a reader may do about it. */
public final class Mutations {
    public static final int ROUNDS = Integer.getInteger("mutations.rounds", 400);

    private static final long MOST_ALLOCATED = 48 << 20;
    private static final byte[] EDGES = {0, 1, 0x7F, -0x80, -1};

    private Mutations() {}

    /** Flips a bit, overwrites a run, repeats a range or cuts the end. It aims at bytes that are in use. */
    public static byte[] mutate(byte[] valid, int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        byte[] bytes = valid.clone();
        int[] used = nonZero(bytes);
        if (used.length == 0) {
            return new byte[] {(byte) random.nextInt()};
        }
        int at = Math.floorMod(used[random.nextInt(used.length)] + random.nextInt(9) - 4, bytes.length);
        int end = Math.min(bytes.length, at + 1 + random.nextInt(8));
        switch (random.nextInt(5)) {
            case 0, 1 -> bytes[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
            case 2 -> Arrays.fill(bytes, at, end, EDGES[random.nextInt(EDGES.length)]);
            case 3 -> System.arraycopy(valid, random.nextInt(at + 1), bytes, at, end - at);
            default -> {
                return Arrays.copyOf(bytes, at);
            }
        }
        return bytes;
    }

    /** A queue is megabytes of zeros, which are skipped in bulk. */
    private static int[] nonZero(byte[] bytes) {
        byte[] zeros = new byte[bytes.length];
        IntStream.Builder used = IntStream.builder();
        for (int at = 0, skipped;
                (skipped = Arrays.mismatch(bytes, at, bytes.length, zeros, at, bytes.length)) >= 0; ) {
            used.add(at + skipped);
            at += skipped + 1;
        }
        return used.build().toArray();
    }

    /** Returns whether the reader refused its input. It fails at any other exception, and at a huge allocation. */
    public static boolean refuses(String input, Executable reader, Class<?>... refusals) {
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        boolean refused = false;
        try {
            reader.execute();
        } catch (Throwable thrown) {
            if (Arrays.stream(refusals).noneMatch(kind -> kind.isInstance(thrown))) {
                throw new AssertionError(input + " has crashed its reader", thrown);
            }
            refused = true;
        }
        assertThat(threads.getCurrentThreadAllocatedBytes() - before)
                .as("bytes allocated for " + input)
                .isLessThan(MOST_ALLOCATED);
        return refused;
    }
}
