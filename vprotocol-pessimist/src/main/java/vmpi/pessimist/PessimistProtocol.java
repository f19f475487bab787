package vmpi.pessimist;

import vmpi.pml.Interposer;
import vmpi.timer.Timer;
import vmpi.vprotocol.capture.hooks.Coverage;
import vmpi.vprotocol.capture.hooks.ProcessCapture;
import vmpi.vprotocol.capture.strand.Capture;
import vmpi.vprotocol.capture.strand.ClockKind;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.replay.CapturingProtocol;
import vmpi.vprotocol.replay.LoggedPml;

/** Replays a rank alone whenever its behaviour follows from its messages, choices, clocks and seeds. */
public final class PessimistProtocol extends CapturingProtocol {
    public PessimistProtocol() {
        super(Coverage.EVERY_CLASS);
    }

    @Override
    public String name() {
        return "pessimist";
    }

    @Override
    protected LoggedPml open(Interposer.Below below, RankLog log) {
        return new PessimistPml(below, log, ProcessCapture.open(log, below.timer()));
    }

    @Override
    public Timer timer(Interposer.Below below) {
        return withLog(below, log -> loggedTimer(ProcessCapture.open(log, below.timer())))
                .orElse(below.timer());
    }

    private static Timer loggedTimer(Capture capture) {
        return new Timer() {
            @Override
            public long nowNs() {
                return capture.read(ClockKind.WTIME);
            }

            @Override
            public long tickNs() {
                return ClockKind.WTIME.quantumNs();
            }
        };
    }
}
