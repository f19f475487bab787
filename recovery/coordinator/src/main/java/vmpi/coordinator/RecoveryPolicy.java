package vmpi.coordinator;

import java.time.Duration;
import java.util.List;
import vmpi.mca.Setting;
import vmpi.mca.Settings;

/**
 * What the user has asked for when ranks die.
 *
 * @param stoppedTimeout zero if a silent rank is never replaced
 */
public record RecoveryPolicy(int maxRestarts, boolean restartsJob, Duration stoppedTimeout) {
    public static final Setting<Integer> MAX_RESTARTS = Setting.count(
            "mpi.recovery.max.restarts",
            10,
            0,
            Integer.MAX_VALUE,
            "How often in a row a rank, or the whole job, is restarted without getting further. Also --max-restarts.");
    public static final Setting<String> FALLBACK = Setting.oneOf(
            "mpi.recovery.fallback",
            List.of("restart", "stop"),
            "What happens to the whole job when a rank cannot recover by itself.");
    public static final Setting<Duration> STOPPED_TIMEOUT = Setting.duration(
            "mpi.recovery.stopped.timeout",
            "0",
            "A rank that is stopped or frozen for this long is killed, and so replaced. 0 means never.");
    public static final List<Setting<?>> SETTINGS = List.of(MAX_RESTARTS, FALLBACK, STOPPED_TIMEOUT);

    public static RecoveryPolicy of(Settings settings) {
        return new RecoveryPolicy(
                settings.get(MAX_RESTARTS), settings.get(FALLBACK).equals("restart"), settings.get(STOPPED_TIMEOUT));
    }
}
