package vmpi.agent;

import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;
import vmpi.control.Session;
import vmpi.process.ProcessRuntime;
import vmpi.vprotocol.VLayer;

/** Joins the job before {@code main}, so that a rank's end is understood whenever it comes. */
public final class Agent {
    private Agent() {}

    public static void premain(@Nullable String arguments, Instrumentation instrumentation) {
        JvmLog.leaveStandardOutput(instrumentation);
        Session session = ProcessRuntime.current().session();
        if (session.logFolder().isPresent()) {
            VLayer.select(session.settings()).ifPresent(protocol -> protocol.beforeMain(session, instrumentation));
        }
    }
}
