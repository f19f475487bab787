package vmpi.vprotocol.capture.strand;

/** One strand's readings of one clock. {@link ClockLog} guards it. */
final class Series {
    static final int NO_SLOT = -1;
    static final long UNKNOWN = -1;

    final long id;

    /** How many readings have been taken, and the last one's value. */
    long count;

    long value;

    /** How many readings earlier processes took, and the position from which their entries have yet to be applied. */
    long reached = UNKNOWN;

    long position;

    /** The entry that comes next, if it has been found: the reading at which the value changes, and to what. */
    long changeAt;

    long changeTo;

    /** Where a run of equal readings is being counted. */
    int slot = NO_SLOT;

    /** The time up to which its allowance of entries has been spent. */
    long spentUntilNs = Long.MIN_VALUE;

    Series(long id) {
        this.id = id;
    }
}
