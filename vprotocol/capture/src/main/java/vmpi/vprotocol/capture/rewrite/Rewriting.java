package vmpi.vprotocol.capture.rewrite;

import java.lang.instrument.Instrumentation;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import org.agrona.UnsafeApi;
import vmpi.control.Session;
import vmpi.mca.Setting;
import vmpi.memory.OwnWork;
import vmpi.vprotocol.capture.hooks.ClassTables;
import vmpi.vprotocol.capture.hooks.Coverage;
import vmpi.vprotocol.capture.hooks.Identities;
import vmpi.vprotocol.capture.hooks.ProcessCapture;
import vmpi.vprotocol.capture.hooks.Reflected;
import vmpi.vprotocol.capture.strand.Capture;
import vmpi.vprotocol.log.RankLog;

/** Installs the capture of hashes, strands, clocks and random numbers in this process, before {@code main}. */
public final class Rewriting {
    public static final Setting<Boolean> AGENT = Setting.flag(
            "mpi.vprotocol.agent",
            true,
            "Rewrite classes so that identity hashes, the JDK's clocks and random numbers are replayed.");

    private final Session session;
    private final Instrumentation instrumentation;
    private final Coverage coverage;
    private final JdkTransformer jdk;
    private volatile boolean threadLocalRandomPatched;

    public Rewriting(Session session, Instrumentation instrumentation, Coverage coverage, RewrittenClasses earlier) {
        this.session = session;
        this.instrumentation = instrumentation;
        this.coverage = coverage;
        this.jdk = new JdkTransformer(instrumentation, earlier);
    }

    /** Comes as early as it can, since an enum constant keeps the hash that the JVM has given it by then. */
    public void patchJdk() {
        if (!session.settings().get(AGENT)) {
            return;
        }
        boolean hashes = Identities.prepare(session.directory().self());
        if (!hashes) {
            session.supervisor()
                    .warn("this JVM's object headers are unknown to vmpi, so identity hashes are not replayed. "
                            + "Use a HotSpot JVM with its default kind of hash.");
        }
        List<JdkPatch> wanted = new ArrayList<>();
        for (JdkPatch patch : JdkPatch.values()) {
            if (patch != JdkPatch.THREAD_LOCAL_RANDOM && (coverage == Coverage.EVERY_CLASS || !patch.logsAChoice())) {
                wanted.add(patch);
            }
        }
        jdk.start(wanted, hashes);
        if (Identities.hashesClassesByName()) {
            ClassTables.refill();
        }
        // Every rank needs it soon, and only what is rewritten by now is kept for later starts.
        UnsafeApi.ensureClassInitialized(BigInteger.class);
    }

    /** Rewrites each of the program's classes that is loaded from now on. */
    public void rewriteProgram(RankLog log, Capture capture) {
        if (session.settings().get(AGENT)) {
            ProcessCapture.install(log, capture, coverage, this::ensureThreadLocalRandom);
            Reflected.use(new StandIns());
            instrumentation.addTransformer(new ProgramTransformer(session.supervisor(), coverage));
        }
    }

    /** The JDK uses it too, so it is patched only once the program asks for it. */
    private void ensureThreadLocalRandom() {
        if (!threadLocalRandomPatched) {
            patchThreadLocalRandom();
        }
    }

    private synchronized void patchThreadLocalRandom() {
        OwnWork.Mode before = OwnWork.begin();
        try {
            if (!threadLocalRandomPatched) {
                // Drawing the rank's seed loads classes, which must not draw in turn.
                ProcessCapture.prepareSeed();
                jdk.add(JdkPatch.THREAD_LOCAL_RANDOM, ThreadLocalRandom.class, Random.class);
                threadLocalRandomPatched = true;
            }
        } finally {
            OwnWork.end(before);
        }
    }
}
