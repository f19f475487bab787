package vmpi.pessimist;

import java.lang.instrument.Instrumentation;
import java.util.List;
import java.util.stream.Stream;
import vmpi.control.Session;
import vmpi.mca.Setting;
import vmpi.pessimist.agent.ProcessCapture;
import vmpi.pml.Interposer;
import vmpi.senderbased.LoggedPml;
import vmpi.senderbased.LoggingProtocol;
import vmpi.timer.Timer;
import vmpi.vprotocol.capture.strand.Capture;
import vmpi.vprotocol.capture.strand.ClockKind;
import vmpi.vprotocol.log.RankLog;

/** Replays a rank alone whenever its behaviour follows from its messages, choices, clocks and seeds. */
public final class PessimistProtocol extends LoggingProtocol {
    private static final Setting<Boolean> AGENT = Setting.flag(
            "mpi.vprotocol.agent",
            true,
            "Under pessimist, rewrite the program's classes so that the JDK's clocks and random numbers are replayed.");

    @Override
    public String name() {
        return "pessimist";
    }

    @Override
    public List<Setting<?>> settings() {
        return Stream.concat(super.settings().stream(), Stream.<Setting<?>>of(AGENT))
                .toList();
    }

    @Override
    protected void beforeMain(Session session, Instrumentation instrumentation, RankLog log) {
        if (session.settings().get(AGENT)) {
            ProcessCapture.install(log, session.supervisor(), instrumentation);
        }
        ProcessCapture.open(log, System::nanoTime);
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
