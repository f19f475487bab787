package vmpi.senderbased;

import vmpi.pml.Interposer;
import vmpi.vprotocol.capture.hooks.Coverage;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.protection.LoggingProtocol;
import vmpi.vprotocol.replay.Divergence;
import vmpi.vprotocol.replay.Execution;
import vmpi.vprotocol.replay.LoggedPml;

/** Logs payloads but no choices, so a rank recovers by itself for as long as it has made none. */
public final class SenderBasedProtocol extends LoggingProtocol {
    public SenderBasedProtocol() {
        super(Coverage.KNOWN_LIBRARIES);
    }

    @Override
    public String name() {
        return "sender-based";
    }

    @Override
    public String likelyCausesOfDivergence() {
        return "a changed program or input, or a value that only -Dmpi.vprotocol=pessimist replays";
    }

    @Override
    public boolean logsWildcards() {
        return false;
    }

    @Override
    public MessageLogs openMessages(Interposer.Below below, RankLog log, Divergence divergence) {
        return SenderLogs.open(below, log, divergence);
    }

    @Override
    public LoggedPml newPml(Execution execution) {
        return new SenderBasedPml(execution);
    }
}
