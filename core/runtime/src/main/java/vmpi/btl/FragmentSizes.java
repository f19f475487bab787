package vmpi.btl;

import java.util.List;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Setting;
import vmpi.mca.Settings;

/**
 * The longest payloads of eager fragments and of pipelined pieces. Every rank of a job has the same. In shared memory,
 * pieces of 64 to 256 KiB are no faster than the default.
 */
public record FragmentSizes(int eagerLimit, int maxSendSize) {
    public static final Setting<Long> EAGER_LIMIT = Setting.bytes(
            "mpi.btl.eager.limit",
            "16k",
            0,
            1 << 20,
            "The longest message that is sent without waiting for its receive.");
    public static final Setting<Long> MAX_SEND_SIZE = Setting.bytes(
            "mpi.btl.max.send.size",
            "32k",
            16,
            1 << 20,
            "The size of the pieces in which longer messages travel through shared memory.");
    public static final List<Setting<?>> SETTINGS = List.of(EAGER_LIMIT, MAX_SEND_SIZE);

    /** Reads the settings, and throws {@link ConfigurationException} at a bad one. */
    public static FragmentSizes of(Settings settings) {
        return new FragmentSizes(
                settings.get(EAGER_LIMIT).intValue(),
                settings.get(MAX_SEND_SIZE).intValue());
    }

    public int longestPayload() {
        return Math.max(eagerLimit, maxSendSize);
    }
}
