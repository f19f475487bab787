package vmpi.vdump;

import java.io.PrintStream;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import vmpi.mca.Units;

/** A line that counts up on a terminal, once the work has taken a while, and is gone when that is done. */
final class ProgressLine implements LongConsumer, AutoCloseable {
    private static final long PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(300);
    private static final long BYTES_PER_LOOK = 1 << 20;
    private static final String ERASE = "\r\033[K";

    private final PrintStream terminal;
    private final long totalBytes;
    private final LongSupplier clockNs;
    private long doneBytes;
    private long nextLook;
    private long shownNs;
    private boolean shown;

    ProgressLine(PrintStream terminal, long totalBytes, LongSupplier clockNs) {
        this.terminal = terminal;
        this.totalBytes = totalBytes;
        this.clockNs = clockNs;
        this.shownNs = clockNs.getAsLong();
    }

    /** So many more bytes have been checked. */
    @Override
    public void accept(long bytes) {
        doneBytes += bytes;
        if (doneBytes >= nextLook) {
            nextLook = doneBytes + BYTES_PER_LOOK;
            long nowNs = clockNs.getAsLong();
            if (nowNs - shownNs >= PAUSE_NS) {
                shownNs = nowNs;
                shown = true;
                terminal.print(ERASE + "verifying: " + Units.bytes(doneBytes) + " of "
                        + Units.bytes(Math.max(doneBytes, totalBytes)));
            }
        }
    }

    @Override
    public void close() {
        if (shown) {
            terminal.print(ERASE);
        }
    }
}
