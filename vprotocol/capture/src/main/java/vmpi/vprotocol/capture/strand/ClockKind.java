package vmpi.vprotocol.capture.strand;

/** The clocks that are logged, each in a sequence of its own. Readings are in nanoseconds. */
public enum ClockKind {
    /** {@code MPI.wtime}. */
    WTIME(1_000, true),
    /** {@code System.nanoTime}. */
    NANO(1_000, true),
    /** {@code System.currentTimeMillis} and {@code Date}. */
    MILLIS(1_000_000, false),
    /** {@code java.time}. */
    INSTANT(1_000, false);

    private final long quantumNs;
    final boolean monotonic;

    ClockKind(long quantumNs, boolean monotonic) {
        this.quantumNs = quantumNs;
        this.monotonic = monotonic;
    }

    public long quantumNs() {
        return quantumNs;
    }

    long quantise(long ns) {
        return ns - Math.floorMod(ns, quantumNs);
    }
}
