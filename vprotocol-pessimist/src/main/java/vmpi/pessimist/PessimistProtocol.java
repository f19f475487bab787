package vmpi.pessimist;

import vmpi.pml.Interposer;
import vmpi.senderbased.LoggedPml;
import vmpi.senderbased.LoggingProtocol;
import vmpi.vprotocol.log.RankLog;

/** Replays a rank alone whenever its behaviour follows from its messages, choices, clocks and seeds. */
public final class PessimistProtocol extends LoggingProtocol {
    @Override
    public String name() {
        return "pessimist";
    }

    @Override
    protected LoggedPml open(Interposer.Below below, RankLog log) {
        return new PessimistPml(below, log);
    }
}
