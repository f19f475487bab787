package vmpi.vprotocol.store;

/** The sizes of the blocks in a journal's tail, and of its segments. Tests use tiny ones, so that both fill all the time. */
public record Geometry(int blockBytes, long segmentBytes) {
    public static final int SMALLEST_BLOCK = 256;
    public static final int LARGEST_BLOCK = Archive.MAX_DOCUMENT_BYTES;

    public Geometry {
        if (blockBytes < SMALLEST_BLOCK || blockBytes > Math.min(segmentBytes, LARGEST_BLOCK)) {
            throw new IllegalArgumentException("blocks of " + blockBytes + " bytes, in segments of " + segmentBytes);
        }
    }
}
