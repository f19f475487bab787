package vmpi.vprotocol.replay;

/**
 * By how much a rank's logs may grow before it saves an image. A save lets their pages be used again, and a new page costs
 * up to a few nanoseconds for each byte. So saving often costs saves, and saving seldom costs pages. While saves force
 * little to disk, the two costs so far are kept about equal, so the step grows with the root of what has been written.
 */
final class SaveGrowth {
    private static final int QUOTA_SHARE = 8;
    private static final long LEAST_BYTES = 128 << 20;
    private static final double NEW_PAGE_NS_PER_BYTE = 2;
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
        long balanced = (long) Math.sqrt(writtenBytes / NEW_PAGE_NS_PER_BYTE * usualNs);
        long bytes = Math.max(usualNs, Math.min(balanced, MOST_BYTES_PER_NS * usualNs));
        return savesAreLight ? Math.min(mostBytes, Math.max(LEAST_BYTES, bytes)) : mostBytes;
    }
}
