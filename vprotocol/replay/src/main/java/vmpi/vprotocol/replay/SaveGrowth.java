package vmpi.vprotocol.replay;

/**
 * By how much a rank's logs may grow before it saves an image. A save lets their pages be used again. A log that grows
 * instead needs new pages, and soon has the system write them to disk, and either costs a nanosecond or more for each byte.
 * So while saves force little to disk, they come as often as they can at half that cost. They come less often if they would take more
 * than a fiftieth of the time, as far as the host can be expected to keep the logs in memory. Room for that takes new pages too,
 * so it grows only by what the time spent on saves would have paid for.
 */
final class SaveGrowth {
    private static final int QUOTA_SHARE = 8;
    private static final long LEAST_BYTES = 192 << 20;

    /** A rank has three images, which need new pages too. */
    private static final int LEAST_IMAGES = 4;

    private static final int BYTES_PER_NS = 2;
    private static final int TIME_SHARE = 50;

    /** A log holds two such growths, and a new byte costs 3 ns to get and to give back. */
    private static final int NS_PER_NEW_BYTE = 6;

    /** For all ranks together. Linux begins to write at a tenth of the free memory, and saves then wait behind that. */
    private static final long CACHED_BYTES = 512 << 20;

    private final long mostBytes;
    private final long cachedBytes;
    private long lastCostNs;
    private long spentNs;

    SaveGrowth(long quotaBytes, int ranks) {
        this.mostBytes = quotaBytes / QUOTA_SHARE;
        this.cachedBytes = CACHED_BYTES / ranks;
    }

    /** The most that {@link #next} returns. */
    long mostBytes() {
        return mostBytes;
    }

    /** Comes after each save, and with a cost of 0 before the first. {@code bytesPerNs} is how fast the logs have grown. */
    long next(long costNs, long imageBytes, boolean savesAreLight, double bytesPerNs) {
        // The first save, and one now and then, takes far longer than the rest.
        long usualNs = Math.min(costNs, lastCostNs);
        lastCostNs = costNs;
        spentNs += usualNs;
        long withinShare = Math.min(cachedBytes, (long) (TIME_SHARE * usualNs * bytesPerNs));
        long wanted = Math.max(withinShare, BYTES_PER_NS * usualNs);
        long light =
                Math.max(Math.max(LEAST_BYTES, LEAST_IMAGES * imageBytes), Math.min(wanted, spentNs / NS_PER_NEW_BYTE));
        return savesAreLight ? Math.min(mostBytes, light) : mostBytes;
    }
}
