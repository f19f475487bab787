package vmpi.senderbased;

import vmpi.pml.Interposer;
import vmpi.vprotocol.capture.hooks.Coverage;
import vmpi.vprotocol.capture.hooks.ProcessCapture;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.replay.CaptureLog;
import vmpi.vprotocol.replay.CapturingProtocol;
import vmpi.vprotocol.replay.LoggedPml;

/** Replays a rank alone for as long as it has made no choice. */
public final class SenderBasedProtocol extends CapturingProtocol {
    public SenderBasedProtocol() {
        super(Coverage.KNOWN_LIBRARIES);
    }

    @Override
    public String name() {
        return "sender-based";
    }

    @Override
    protected LoggedPml open(Interposer.Below below, RankLog log) {
        return new SenderBasedPml(below, log, new CaptureLog(ProcessCapture.open(log, below.timer())));
    }
}
