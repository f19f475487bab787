package vmpi.pml.host;

import vmpi.btl.FragmentSizes;
import vmpi.mca.Setting;
import vmpi.mca.Settings;

/**
 * Bounds what a receiver holds for messages that it has not asked for. Each sender has a credit with each receiver;
 * once that is spent, its sends wait for their receives.
 *
 * @param creditBytes what one sender may have outstanding with one receiver
 */
public record FlowControl(long creditBytes) {
    public static final Setting<Long> LIMIT = Setting.bytes(
            "mpi.pml.unexpected.limit",
            "512m",
            0,
            Long.MAX_VALUE,
            "How much a rank may be sent ahead of its receives, shared evenly among the other ranks. "
                    + "Unless set, it is at most a quarter of the heap.");

    /** What a waiting message costs beside its payload. */
    private static final int OVERHEAD_BYTES = 256;

    private static final int RETURNS_PER_CREDIT = 16;

    /** Unless the user has set the limit, each sender has credit for at least one message of the eager limit. */
    public static FlowControl of(Settings settings, int ranks, long heapBytes) {
        int senders = Math.max(1, ranks - 1);
        if (settings.has(LIMIT)) {
            return new FlowControl(settings.get(LIMIT) / senders);
        }
        long share = Math.min(settings.get(LIMIT), heapBytes / 4) / senders;
        return new FlowControl(Math.max(share, cost(settings.get(FragmentSizes.EAGER_LIMIT))));
    }

    static long cost(long payloadBytes) {
        return payloadBytes + OVERHEAD_BYTES;
    }

    /** Credit goes back in batches of this size. */
    long batchBytes() {
        return Math.min(creditBytes / RETURNS_PER_CREDIT, 1 << 20);
    }

    /** With one batch on top, since that much may be consumed and not yet returned. */
    long initialBytes() {
        return creditBytes + batchBytes();
    }
}
