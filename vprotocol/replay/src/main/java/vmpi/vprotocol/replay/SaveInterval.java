package vmpi.vprotocol.replay;

/** How long a rank runs between two images, unless its logs grow too fast. {@code isSet} says that the user has chosen {@code usualNs}. */
record SaveInterval(long usualNs, boolean isSet) {
    /** Saves are to take no more than this share of the time. */
    static final int COST_FACTOR = 100;

    /** The longer the interval, the more files there are to force. So their cost may add only so many usual intervals. */
    private static final int MOST_FOR_FILES = 5;

    /** The last save has taken {@code costNs}, and {@code filesNs} of that for the program's files. */
    long after(long costNs, long filesNs) {
        long forFilesNs = Math.min(COST_FACTOR * filesNs, MOST_FOR_FILES * usualNs);
        return isSet ? usualNs : Math.max(usualNs, COST_FACTOR * (costNs - filesNs) + forFilesNs);
    }
}
