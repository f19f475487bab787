package vmpi.vprotocol.replay;

import vmpi.pml.Interposer;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.log.RankLog;

/** The objects that recording, replaying and checkpointing all work on. */
public record EngineParts(
        Interposer.Below below,
        ProtectedState state,
        CallSequence calls,
        EventLog events,
        SentMessages sent,
        ReceivedMessages received,
        Divergence divergence) {

    /** Opens the rank's journals. It may throw what {@link RankLog#writer} does. */
    static EngineParts open(Interposer.Below below, ProtectedState state, LoggingPolicy policy) {
        RankLog log = state.log();
        CallSequence calls = new CallSequence(log.ledger());
        Divergence divergence =
                new Divergence(log.rank(), calls, below.supervisor(), policy.likelyCausesOfDivergence());
        LoggingPolicy.MessageLogs messages = policy.openMessages(below, log, divergence);
        return new EngineParts(
                below, state, calls, new EventLog(log, calls), messages.sent(), messages.received(), divergence);
    }

    public RankLog log() {
        return state.log();
    }

    /** How far this process has got in the rank's calls and logs. */
    Snapshot.Point point() {
        return new Snapshot.Point(calls.position(), calls.digest(), sent.position(), sent.digest(), events.position());
    }
}
