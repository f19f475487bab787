package vmpi.vprotocol.replay;

/**
 * By how much a rank's logs may grow before it saves an image. A save lets their pages be used again. A log that grows
 * instead needs new pages, and soon has the system write them to disk, and either costs a nanosecond or more for each byte.
 *
 * <p>Nobody knows how long the job will run. So while saves force little to disk, the room starts small, and grows by what the
 * time spent on saves would have paid for. If saves take more than a fiftieth of the time, it goes to its usual size at once, and then on
 * step by step, as far as the host can be expected to keep the logs in memory.
 */
final class SaveGrowth {
    /** While a save is put off, it is considered again after so many bytes. */
    static final long STEP_BYTES = 8 << 20;

    private static final int QUOTA_SHARE = 8;
    private static final long LEAST_BYTES = 24 << 20;
    private static final long USUAL_BYTES = 192 << 20;

    /** A rank has three images, which need new pages too. */
    private static final int LEAST_IMAGES = 4;

    private static final int BYTES_PER_NS = 2;
    private static final int TIME_SHARE = 50;

    /** A log holds two such growths, and a new byte costs 3 ns to get and to give back. */
    private static final int NS_PER_NEW_BYTE = 6;

    /** For all ranks together. Linux begins to write at a tenth of the free memory, and saves then wait behind that. */
    private static final long CACHED_BYTES = 512 << 20;

    /** The first save also loads its code. With a small heap it takes about so many times as long as a later one. */
    private static final int FIRST_SAVE_FACTOR = 8;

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

    /** Whether a save is put off, since it would write more to disk than the small log that it is to free. */
    boolean isTooEarly(long logBytes, long savedBytes) {
        return logBytes < Math.min(savedBytes, Math.min(USUAL_BYTES, mostBytes));
    }

    /** Comes after each save, and with a cost of 0 before the first. {@code bytesPerNs} is how fast the logs have grown. */
    long next(long costNs, long imageBytes, boolean savesAreLight, double bytesPerNs) {
        // One save now and then takes far longer than the rest.
        long usualNs = lastCostNs == 0 ? costNs / FIRST_SAVE_FACTOR : Math.min(costNs, lastCostNs);
        lastCostNs = costNs;
        spentNs += usualNs;
        long withinShare = (long) (TIME_SHARE * usualNs * bytesPerNs);
        long paidFor = spentNs / NS_PER_NEW_BYTE;
        long wanted = Math.max(Math.min(cachedBytes, withinShare), BYTES_PER_NS * usualNs);
        long room = Math.max(Math.min(USUAL_BYTES, Math.max(withinShare, paidFor)), Math.min(wanted, paidFor));
        long light = Math.max(room, Math.max(LEAST_BYTES, LEAST_IMAGES * imageBytes));
        return savesAreLight ? Math.min(mostBytes, light) : mostBytes;
    }
}
