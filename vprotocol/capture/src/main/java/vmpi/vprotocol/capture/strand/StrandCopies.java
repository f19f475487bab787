package vmpi.vprotocol.capture.strand;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** The strands that an image reaches, through a task or a thread that has not run yet, or has ended. */
public final class StrandCopies {
    private StrandCopies() {}

    public static Object threadLocalOf(Strands strands) {
        return strands.runners;
    }

    /** Its id, and then its saved state. */
    public static byte[] describe(Strand strand) {
        byte[] state = strand.savedState();
        return ByteBuffer.allocate(Long.BYTES + state.length)
                .putLong(strand.id())
                .put(state)
                .array();
    }

    public static byte[] describe(Runner runner) {
        return describe(runner.own());
    }

    public static Strand strand(byte[] description) {
        Strand strand = new Strand(ByteBuffer.wrap(description).getLong(), false, true);
        strand.load(Arrays.copyOfRange(description, Long.BYTES, description.length));
        return strand;
    }

    public static Runner runner(byte[] description) {
        return new Runner(strand(description), Runner.Phase.IN_STEP);
    }
}
