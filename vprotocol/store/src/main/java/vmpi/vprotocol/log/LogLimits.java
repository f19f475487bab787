package vmpi.vprotocol.log;

import java.time.Duration;
import java.util.List;
import vmpi.mca.Setting;
import vmpi.mca.Settings;
import vmpi.name.Directory;
import vmpi.vprotocol.store.Geometry;

/**
 * The sizes of one rank's logs.
 *
 * @param peers how many peers its ledger has room for
 */
public record LogLimits(long quotaBytes, Geometry geometry, int peers) {
    public static final Setting<Long> MAX_SIZE = Setting.bytes(
            "mpi.vprotocol.max.size",
            "1t",
            0,
            Long.MAX_VALUE,
            "The quota for each rank's logs. Unless set, mpirun shares half of the free disk among the ranks.");
    public static final Setting<Long> SEGMENT_SIZE = Setting.bytes(
            "mpi.vprotocol.segment.size",
            "64m",
            64 << 10,
            1 << 30,
            "The size of a log segment, the unit of trimming. Unless set, it is at most a sixteenth of the quota.");
    public static final Setting<String> FOLDER = Setting.text(
            "mpi.vprotocol.dir",
            "",
            "The job's folder, new or empty, which is then kept. Default: a temporary one, kept only on failure.");
    public static final Setting<Duration> CHECKPOINT_INTERVAL = Setting.duration(
            "mpi.checkpoint.interval", "60s", "How often a rank saves an image, or Checkpoint.saveIfDue() saves.");
    public static final List<Setting<?>> SETTINGS = List.of(MAX_SIZE, SEGMENT_SIZE, CHECKPOINT_INTERVAL);

    private static final int BLOCK_BYTES = Geometry.LARGEST_BLOCK;

    public static LogLimits of(Settings settings) {
        long quota = settings.get(MAX_SIZE);
        long segment = settings.get(SEGMENT_SIZE);
        if (!settings.has(SEGMENT_SIZE)) {
            segment = Math.min(segment, Math.max(BLOCK_BYTES, quota / 16));
        }
        return new LogLimits(
                quota,
                new Geometry((int) Math.min(BLOCK_BYTES, Long.highestOneBit(segment)), segment),
                Directory.MAX_PEERS);
    }

    /** For the copy of a journal, whose entries are laid out as in the original only if its blocks have the same size. */
    public LogLimits withBlocksOf(int blockBytes) {
        return new LogLimits(
                Long.MAX_VALUE, new Geometry(blockBytes, Math.max(blockBytes, geometry.segmentBytes())), peers);
    }
}
