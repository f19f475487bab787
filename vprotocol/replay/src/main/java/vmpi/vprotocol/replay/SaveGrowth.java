package vmpi.vprotocol.replay;

/**
 * By how much a rank's logs may grow before it saves an image. A save lets their pages be used again. A log that grows
 * instead needs new pages, and soon has the system write them to disk, and either costs a nanosecond or more for each byte.
 * So while saves force little to disk, they come as often as they can at half that cost.
 */
final class SaveGrowth {
    private static final int QUOTA_SHARE = 8;
    private static final long LEAST_BYTES = 192 << 20;
    private static final int BYTES_PER_NS = 2;

    private final long mostBytes;
    private long lastCostNs;

    SaveGrowth(long quotaBytes) {
        this.mostBytes = quotaBytes / QUOTA_SHARE;
    }

    /** Comes after each save, and with a cost of 0 before the first. */
    long next(long costNs, boolean savesAreLight) {
        // The first save, and one now and then, takes far longer than the rest.
        long usualNs = Math.min(costNs, lastCostNs);
        lastCostNs = costNs;
        return savesAreLight ? Math.min(mostBytes, Math.max(LEAST_BYTES, BYTES_PER_NS * usualNs)) : mostBytes;
    }
}
