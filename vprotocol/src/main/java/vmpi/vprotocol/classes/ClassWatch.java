package vmpi.vprotocol.classes;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import org.jspecify.annotations.Nullable;
import vmpi.control.Session;
import vmpi.vprotocol.log.RankLog;

/** Shows each of the program's class files to {@link ClassChanges}, as it is loaded and before it is rewritten. */
public final class ClassWatch implements ClassFileTransformer {
    private final ClassChanges changes;

    private ClassWatch(ClassChanges changes) {
        this.changes = changes;
    }

    public static void install(RankLog log, Session session, Instrumentation instrumentation) {
        instrumentation.addTransformer(new ClassWatch(new ClassChanges(log, session.supervisor())));
    }

    @Override
    public byte @Nullable [] transform(
            Module module,
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] bytes) {
        boolean hasFile = domain != null && domain.getCodeSource() != null;
        if (loader != null && name != null && hasFile && !isJdks(module) && !name.contains("$$")) {
            changes.check(name, bytes);
        }
        return null;
    }

    public static boolean isJdks(Module module) {
        return module.isNamed()
                && (module.getName().startsWith("java.") || module.getName().startsWith("jdk."));
    }
}
