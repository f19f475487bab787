package vmpi.btl;

import java.util.List;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Setting;
import vmpi.mca.Settings;

/**
 * The longest eager message, and the longest payload of a fragment. An eager message may take several fragments.
 *
 * @param longestPayload of a piece of a message that has been granted, where the transport has room for that
 */
public record FragmentSizes(int eagerLimit, int maxSendSize, int longestPayload) {
    private static final int LONG_PIECE = 256 << 10;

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
            "The size of the pieces in which longer messages travel through shared memory. Unless you set it, it grows to 256k for long ones.");
    public static final List<Setting<?>> SETTINGS = List.of(EAGER_LIMIT, MAX_SEND_SIZE);

    /** With pieces of one size. */
    public FragmentSizes(int eagerLimit, int maxSendSize) {
        this(eagerLimit, maxSendSize, maxSendSize);
    }

    /** Reads the settings, and throws {@link ConfigurationException} at a bad one. */
    public static FragmentSizes of(Settings settings) {
        int piece = settings.get(MAX_SEND_SIZE).intValue();
        return new FragmentSizes(
                settings.get(EAGER_LIMIT).intValue(), piece, settings.has(MAX_SEND_SIZE) ? piece : LONG_PIECE);
    }
}
