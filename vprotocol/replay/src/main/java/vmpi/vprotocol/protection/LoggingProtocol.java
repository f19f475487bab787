package vmpi.vprotocol.protection;

import java.lang.instrument.Instrumentation;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import vmpi.control.Session;
import vmpi.mca.Setting;
import vmpi.pml.Interposer;
import vmpi.pml.Pml;
import vmpi.process.ProcessRuntime;
import vmpi.timer.Timer;
import vmpi.vprotocol.ProtocolComponent;
import vmpi.vprotocol.capture.hooks.Coverage;
import vmpi.vprotocol.capture.rewrite.Rewriting;
import vmpi.vprotocol.capture.strand.Capture;
import vmpi.vprotocol.image.ProcessImages;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.replay.DamageBoundary;
import vmpi.vprotocol.replay.Execution;
import vmpi.vprotocol.replay.LoggingPolicy;

/** A protocol that runs on the engine. A subclass gives its name and its {@link LoggingPolicy}. */
public abstract class LoggingProtocol implements ProtocolComponent, LoggingPolicy {
    private final Coverage coverage;

    /** @param coverage which classes are rewritten, so that what they get from the JVM is the same in a replay */
    protected LoggingProtocol(Coverage coverage) {
        this.coverage = coverage;
    }

    @Override
    public final boolean logs() {
        return true;
    }

    @Override
    public final List<Setting<?>> settings() {
        return Stream.concat(LogLimits.SETTINGS.stream(), Stream.<Setting<?>>of(ProcessImages.ENABLED, Rewriting.AGENT))
                .toList();
    }

    @Override
    public final void beforeMain(Session session, Instrumentation instrumentation) {
        ProcessRuntime.current()
                .part(Protection.class, () -> ProtectionSetup.beforeMain(session, instrumentation, coverage));
    }

    @Override
    public final Pml open(Interposer.Below below) {
        return open(below, ofThisProcess(below)).<Pml>map(logged -> logged).orElse(below.host());
    }

    /** The PML of a rank with this protection; empty if there is no room for its logs. */
    public final Optional<DamageBoundary> open(Interposer.Below below, Protection protection) {
        return protection.open(state -> Execution.open(below, state, this));
    }

    @Override
    public final Timer timer(Interposer.Below below) {
        return timer(below, ofThisProcess(below));
    }

    /** The timer of a rank with this protection. */
    public final Timer timer(Interposer.Below below, Protection protection) {
        return protection.open(state -> timer(below.timer(), state.capture())).orElse(below.timer());
    }

    /** Returns the timer behind {@code MPI.wtime}. By default its readings are not logged. */
    protected Timer timer(Timer live, Capture capture) {
        return live;
    }

    private static Protection ofThisProcess(Interposer.Below below) {
        return ProcessRuntime.current().part(Protection.class, () -> ProtectionSetup.atInit(below));
    }
}
