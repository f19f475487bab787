package vmpi.vprotocol.replay;

import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import vmpi.control.Session;
import vmpi.mca.Setting;
import vmpi.pml.Interposer;
import vmpi.pml.Pml;
import vmpi.vprotocol.ProtocolComponent;
import vmpi.vprotocol.capture.hooks.ProcessCapture;
import vmpi.vprotocol.capture.jdk.rewrite.ProcessFiles;
import vmpi.vprotocol.classes.ClassWatch;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.log.RankLog;

/** A protocol that keeps this process's {@link RankLog}. */
public abstract class LoggingProtocol implements ProtocolComponent {
    @Override
    public final boolean logs() {
        return true;
    }

    @Override
    public List<Setting<?>> settings() {
        return Stream.concat(LogLimits.SETTINGS.stream(), Stream.<Setting<?>>of(Checkpointing.INTERVAL))
                .toList();
    }

    @Override
    public final void beforeMain(Session session, Instrumentation instrumentation) {
        Path folder = session.logFolder().orElseThrow();
        ProcessLog.use(folder, session.directory(), session.settings(), session.supervisor(), log -> {
            ClassWatch.install(log, session, instrumentation);
            beforeMain(session, instrumentation, log);
            ProcessFiles.install(log, session, instrumentation, ProcessCapture::strandId);
            return log;
        });
    }

    /** Installs what the protocol captures beside the program's files. */
    protected void beforeMain(Session session, Instrumentation instrumentation, RankLog log) {}

    @Override
    public final Pml open(Interposer.Below below) {
        return LoggingProtocol.<Pml>withLog(below, log -> open(below, log).with(ProcessFiles.current()))
                .orElse(below.host());
    }

    protected abstract LoggedPml open(Interposer.Below below, RankLog log);

    /** As {@link ProcessLog#use}. */
    protected static <T> Optional<T> withLog(Interposer.Below below, Function<RankLog, T> user) {
        return ProcessLog.use(
                below.folder().orElseThrow(), below.directory(), below.settings(), below.supervisor(), user);
    }
}
