package vmpi.pessimist;

import vmpi.pml.Interposer;
import vmpi.senderbased.SenderLogs;
import vmpi.timer.Timer;
import vmpi.vprotocol.capture.hooks.Coverage;
import vmpi.vprotocol.capture.strand.Capture;
import vmpi.vprotocol.capture.strand.ClockKind;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.protection.LoggingProtocol;
import vmpi.vprotocol.replay.Divergence;
import vmpi.vprotocol.replay.EngineParts;
import vmpi.vprotocol.replay.Execution;
import vmpi.vprotocol.replay.LoggedPml;
import vmpi.vprotocol.replay.ThreadOrder;

/** Logs payloads and choices, so a rank recovers by itself if all that it does follows from them, its clocks and its seeds. */
public final class PessimistProtocol extends LoggingProtocol {
    public PessimistProtocol() {
        super(Coverage.EVERY_CLASS);
    }

    @Override
    public String name() {
        return "pessimist";
    }

    @Override
    public String likelyCausesOfDivergence() {
        return "a changed program or input, or a clock or generator that is called by reflection";
    }

    @Override
    public boolean logsWildcards() {
        return true;
    }

    @Override
    public MessageLogs openMessages(Interposer.Below below, RankLog log, Divergence divergence) {
        return SenderLogs.open(below, log, divergence);
    }

    @Override
    public ThreadOrder openThreadOrder(EngineParts parts) {
        return new LoggedThreadOrder(parts);
    }

    @Override
    public LoggedPml newPml(Execution execution) {
        return new PessimistPml(execution);
    }

    @Override
    protected Timer timer(Timer live, Capture capture) {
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
