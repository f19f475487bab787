package vmpi.vprotocol.replay;

import java.lang.instrument.Instrumentation;
import java.util.List;
import java.util.stream.Stream;
import vmpi.control.Session;
import vmpi.mca.Setting;
import vmpi.vprotocol.capture.hooks.Coverage;
import vmpi.vprotocol.capture.rewrite.Rewriting;
import vmpi.vprotocol.log.RankLog;

/** A protocol that rewrites classes, so that what they get from the JVM is the same in a replay. */
public abstract class CapturingProtocol extends LoggingProtocol {
    private final Coverage coverage;

    protected CapturingProtocol(Coverage coverage) {
        this.coverage = coverage;
    }

    @Override
    public final List<Setting<?>> settings() {
        return Stream.concat(super.settings().stream(), Stream.<Setting<?>>of(Rewriting.AGENT))
                .toList();
    }

    @Override
    protected final void beforeMain(Session session, Instrumentation instrumentation, RankLog log) {
        Rewriting rewriting = new Rewriting(session, instrumentation, coverage);
        rewriting.patchJdk();
        rewriting.rewriteProgram(log);
    }
}
