package vmpi.btl;

import java.util.List;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Setting;
import vmpi.mca.Settings;

/**
 * The longest eager message, and the longest payload of a fragment. An eager message may take several fragments. In shared
 * memory, pieces of 64 to 256 KiB are no faster than the default.
 */
public record FragmentSizes(int eagerLimit, int maxSendSize) {
    public static final Setting<Long> EAGER_LIMIT = Setting.bytes(
            "mpi.btl.eager.limit",
            "16k",
            0,
            Integer.MAX_VALUE,
            "The longest message that is sent without waiting for its receive. In the mpiJava dialect the default is 128k.");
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

    /** What a transport must be able to carry at once, unless it asks for {@linkplain Btl#pieceBytes other pieces}. */
    public int longestPayload() {
        return maxSendSize;
    }
}
