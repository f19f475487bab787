package vmpi.vprotocol.capture.jdk.rewrite;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import vmpi.control.Endings;
import vmpi.control.Session;
import vmpi.memory.OwnWork;
import vmpi.vprotocol.capture.files.Buffers;
import vmpi.vprotocol.capture.files.FileEnvironment;
import vmpi.vprotocol.capture.files.FileState;
import vmpi.vprotocol.capture.files.ProgramFiles;
import vmpi.vprotocol.capture.jdk.FileHooks;
import vmpi.vprotocol.capture.jdk.HookSites;
import vmpi.vprotocol.capture.jdk.Scope;
import vmpi.vprotocol.capture.rewrite.RewrittenClasses;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.undo.UnloggedPeriod;

/** Sets up the capture of this process's files, before {@code main}. */
public final class FileCaptureSetup {
    private static final Path BOOT = Path.of("/proc/sys/kernel/random/boot_id");

    private FileCaptureSetup() {}

    /** Hooks the JDK's file calls. {@code strand} identifies the calling thread or task, alike in every process. */
    public static FileState install(
            RankLog log,
            Session session,
            Instrumentation instrumentation,
            RewrittenClasses earlier,
            LongSupplier strand) {
        Path folder = session.logFolder().orElseThrow();
        ProgramFiles files = new ProgramFiles(log, environment(session, folder));
        Consumer<String> mismatch = what -> files.giveUp(
                "rank " + log.rank() + " cannot log its files on Java " + Runtime.version() + " (" + what + ")");
        HookSites sites = new HookSites();
        Buffers buffers = Buffers.NONE;
        try {
            if (sites.mismatches().isEmpty()) {
                FileHooks.check();
                Scope scope = new Scope(List.of(folder, session.sharedMemory().orElseThrow()));
                buffers = FileHooks.connect(sites, files, scope, strand, instrumentation);
                rewrite(new FileClassRewriter(sites.all(), earlier, mismatch), instrumentation);
            } else {
                mismatch.accept(sites.mismatches().get(0));
            }
        } catch (LinkageError | UnmodifiableClassException | UnsupportedOperationException e) {
            mismatch.accept(e.toString());
        }
        Endings.observe(files);
        return files.state(buffers);
    }

    private static void rewrite(FileClassRewriter rewriter, Instrumentation instrumentation)
            throws UnmodifiableClassException {
        OwnWork.Mode before = OwnWork.begin();
        try {
            instrumentation.addTransformer(rewriter, true);
            List<Class<?>> loaded = new ArrayList<>();
            for (Class<?> type : instrumentation.getAllLoadedClasses()) {
                if (FileClassRewriter.isWanted(type)) {
                    loaded.add(type);
                }
            }
            instrumentation.retransformClasses(loaded.toArray(new Class<?>[0]));
        } finally {
            OwnWork.end(before);
        }
    }

    private static FileEnvironment environment(Session session, Path folder) {
        return new FileEnvironment(
                Path.of("").toAbsolutePath(),
                Path.of(System.getProperty("java.io.tmpdir")),
                folder,
                session.supervisor(),
                session.directory(),
                () -> new FileDisk(folder),
                FileCaptureSetup::epochUs,
                boot(),
                UnloggedPeriod.parse(System.getProperty(UnloggedPeriod.PROPERTY, UnloggedPeriod.NONE.toString())));
    }

    private static long epochUs() {
        Instant now = Instant.now();
        return now.getEpochSecond() * 1_000_000 + now.getNano() / 1000;
    }

    private static long boot() {
        try (InputStream in = new FileInputStream(BOOT.toFile())) {
            return Integer.toUnsignedLong(Arrays.hashCode(in.readNBytes(64)));
        } catch (IOException notLinux) {
            return 0;
        }
    }
}
