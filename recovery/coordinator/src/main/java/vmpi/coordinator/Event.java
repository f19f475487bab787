package vmpi.coordinator;

import vmpi.control.Report;
import vmpi.vprotocol.job.LoggedProgress;

/** What a host tells {@code mpirun}. What a process printed before a report comes before that. */
@SuppressWarnings("ArrayRecordComponent")
public sealed interface Event {
    /** The first event, with the folder of the host's shared memory and how many parts of each kind it has, if they were counted. */
    record Ready(String session, int processors, int[] parts) implements Event {}

    record Protected(String folder, long freeBytes) implements Event {}

    /**
     * A process runs.
     *
     * @param echo the line with which a script's JVM repeats its options, which is not shown; empty if the process is a JVM
     * @param processors the processors that it is bound to; empty for all
     */
    record Started(int peer, byte[] echo, String processors) implements Event {
        /** Whether the process is something other than a JVM, and may start one later. */
        public boolean isScript() {
            return echo.length > 0;
        }
    }

    record Output(int peer, boolean isError, byte[] bytes) implements Event {}

    /** What the JVM itself has printed on standard output, in whole lines. */
    record JvmOutput(int peer, byte[] bytes) implements Event {}

    record Reported(int peer, Report report) implements Event {}

    /** The peer's JVM is gone; a script around it may not be. */
    record Disconnected(int peer) implements Event {}

    /** Nothing is left of the process. The rest is its {@link LoggedProgress}, if the job spans hosts. */
    record Ended(int peer, int status, boolean hasLogs, long calls, long checkpoints, String obstacle)
            implements Event {
        public static Ended of(int peer, int status, LoggedProgress logs) {
            return new Ended(peer, status, logs.exists(), logs.calls(), logs.checkpoints(), logs.obstacle());
        }

        public LoggedProgress progress() {
            return new LoggedProgress(hasLogs, calls, checkpoints, obstacle);
        }
    }

    /** An order could not be carried out, which ends the job. */
    record Failed(String text) implements Event {}

    record InputTaken(int peer) implements Event {}

    record Alive() implements Event {}

    /** The daemon has been sent SIGTERM, so its host may soon be gone. */
    record Leaving() implements Event {}
}
