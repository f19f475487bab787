package vmpi.timer;

/** Monotonic time, for {@code MPI.wtime} and time-outs. Any thread may call it. */
public interface Timer {
    /** Nanoseconds since an arbitrary origin. */
    long nowNs();

    /** The smallest step of {@link #nowNs}. */
    default long tickNs() {
        return 1;
    }
}
