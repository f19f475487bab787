package vmpi.vprotocol.replay;

/**
 * By how much a rank's logs may grow before it saves an image. A save lets their pages be used again, and a new page costs
 * about a nanosecond for each byte. So saving often costs saves, and saving seldom costs pages. While saves force little to
 * disk, the two are kept equal: the step is the geometric mean of the bytes written so far and the nanoseconds of a save.
 */
final class SaveGrowth {
    private static final int QUOTA_SHARE = 8;
    private static final long LEAST_BYTES = 128 << 20;
    private static final int LEAST_BYTES_PER_NS = 4;
    private static final int MOST_BYTES_PER_NS = 64;

    private final long mostBytes;
    private long lastCostNs;

    SaveGrowth(long quotaBytes) {
        this.mostBytes = quotaBytes / QUOTA_SHARE;
    }

    /** Comes after each save, and with a cost of 0 before the first. */
    long next(long costNs, boolean savesAreLight, long writtenBytes) {
        // The first save, and one now and then, takes far longer than the rest.
        long usualNs = Math.min(costNs, lastCostNs);
        lastCostNs = costNs;
        long balanced = (long) Math.sqrt((double) writtenBytes * usualNs);
        long bytes = Math.max(LEAST_BYTES_PER_NS * usualNs, Math.min(balanced, MOST_BYTES_PER_NS * usualNs));
        return savesAreLight ? Math.min(mostBytes, Math.max(LEAST_BYTES, bytes)) : mostBytes;
    }
}
