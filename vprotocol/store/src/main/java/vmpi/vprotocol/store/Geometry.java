package vmpi.vprotocol.store;

/** The sizes of a journal's mapped tail and of its segments. Tests use tiny ones, so that both roll all the time. */
public record Geometry(int tailBytes, long segmentBytes) {
    public static final int SMALLEST_TAIL = 256;

    public Geometry {
        if (tailBytes < SMALLEST_TAIL || tailBytes > Math.min(segmentBytes, Archive.MAX_BLOCK_BYTES)) {
            throw new IllegalArgumentException("a tail of " + tailBytes + " bytes, in segments of " + segmentBytes);
        }
    }
}
