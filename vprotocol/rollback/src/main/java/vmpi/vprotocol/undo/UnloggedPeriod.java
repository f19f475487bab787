package vmpi.vprotocol.undo;

/**
 * The time during which a job ran with logs of format 1, which have no undo log. A restart of the whole job cannot tell
 * which files were changed then, so the ranks look at each file as they open it.
 */
public record UnloggedPeriod(long fromMs, long toMs) {
    /** Tells the ranks that the whole job has gone back into such a period. */
    public static final String PROPERTY = "vmpi.unlogged.period";

    public static final UnloggedPeriod NONE = new UnloggedPeriod(0, 0);

    /** Reads what {@link #toString} has written. */
    public static UnloggedPeriod parse(String text) {
        String[] ends = text.split("-", 2);
        return new UnloggedPeriod(Long.parseLong(ends[0]), Long.parseLong(ends[1]));
    }

    public boolean contains(long epochMs) {
        return fromMs <= epochMs && epochMs < toMs;
    }

    @Override
    public String toString() {
        return fromMs + "-" + toMs;
    }
}
