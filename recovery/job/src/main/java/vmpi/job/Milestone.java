package vmpi.job;

/**
 * A point in a rank's life. The times are those at which {@code mpirun} learnt of things, so they cost the ranks nothing
 * and come from one clock.
 *
 * @param value the incarnation that starts, the calls that were replayed, or the exit status
 */
public record Milestone(long epochMs, int rank, Kind kind, long value) {
    public enum Kind {
        START(0),
        LIVE(1),
        CHECKPOINT(2),
        END(3);

        private final int code;

        Kind(int code) {
            this.code = code;
        }

        int code() {
            return code;
        }
    }
}
