package vmpi.vprotocol.replay;

import vmpi.pml.Interposer;
import vmpi.vprotocol.log.RankLog;

/** What a logging protocol gives the engine. Each method is called once in a process, at {@code Init}. */
public interface LoggingPolicy {
    /** The two directions of a rank's messages. */
    record MessageLogs(SentMessages sent, ReceivedMessages received) {}

    /** What most often makes a replay diverge under this protocol, as a list in words. */
    String likelyCausesOfDivergence();

    /** Whether the match of a receive from any source is logged. If not, see {@link Execution#onWildcard}. */
    boolean logsWildcards();

    MessageLogs openMessages(Interposer.Below below, RankLog log, Divergence divergence);

    /** By default the order in which threads make their calls is not logged. */
    default ThreadOrder openThreadOrder(EngineParts parts) {
        return parts.calls()::begin;
    }

    /** Returns the PML that makes the rank's calls in this execution. */
    LoggedPml newPml(Execution execution);
}
