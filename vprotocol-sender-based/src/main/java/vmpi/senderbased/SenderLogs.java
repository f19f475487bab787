package vmpi.senderbased;

import vmpi.pml.Interposer;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.replay.Divergence;
import vmpi.vprotocol.replay.LoggingPolicy;

/** Sender-based logging of payloads: a rank logs what it sends, and reads what it has lost from its senders' logs. */
public final class SenderLogs {
    private SenderLogs() {}

    /** As {@link LoggingPolicy#openMessages}. */
    public static LoggingPolicy.MessageLogs open(Interposer.Below below, RankLog log, Divergence divergence) {
        PeerLogs peerLogs = new PeerLogs(log, below);
        PayloadIndex index =
                new PayloadIndex(below.host(), log.limits().geometry().blockBytes());
        return new LoggingPolicy.MessageLogs(
                new PayloadLog(
                        below.host(),
                        log,
                        divergence,
                        new PayloadTrimmer(below, log, peerLogs, index),
                        index,
                        new Regeneration(below, log, peerLogs, divergence)),
                new LoggedChannels(below.host(), below.directory(), log, peerLogs, new WatchPace(below.timer())));
    }
}
