package vmpi.vprotocol.store;

/**
 * The sizes of the blocks in a journal's tail, and of its segments. Tests use tiny ones, so that both fill all the time.
 *
 * @param blocks how many a new tail has
 */
public record Geometry(int blockBytes, long segmentBytes, int blocks) {
    public static final int SMALLEST_BLOCK = 256;
    public static final int LARGEST_BLOCK = Archive.MAX_DOCUMENT_BYTES;

    public Geometry {
        if (blockBytes < SMALLEST_BLOCK || blockBytes > Math.min(segmentBytes, LARGEST_BLOCK)) {
            throw new IllegalArgumentException("blocks of " + blockBytes + " bytes, in segments of " + segmentBytes);
        }
    }

    public Geometry(int blockBytes, long segmentBytes) {
        this(blockBytes, segmentBytes, TailRing.FEW_BLOCKS);
    }

    /** With a tail that holds a few long messages, so that archiving them can wait until their sender is idle. */
    public Geometry withLongTail() {
        return new Geometry(blockBytes, segmentBytes, (int)
                Math.max(TailRing.FEW_BLOCKS, Math.min(TailRing.MOST_BLOCKS, segmentBytes / blockBytes)));
    }
}
