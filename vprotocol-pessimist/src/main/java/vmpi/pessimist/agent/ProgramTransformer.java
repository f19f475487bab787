package vmpi.pessimist.agent;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import vmpi.control.Supervisor;

/** Sees each class as it is loaded, and rewrites those that are neither the JDK's nor vmpi's. */
final class ProgramTransformer implements ClassFileTransformer {
    private final ClassChanges changes;
    private final Supervisor supervisor;

    ProgramTransformer(ClassChanges changes, Supervisor supervisor) {
        this.changes = changes;
        this.supervisor = supervisor;
    }

    @Override
    public byte @Nullable [] transform(
            Module module,
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] bytes) {
        if (loader == null || name == null || isJdks(module) || name.startsWith("jdk/internal/")) {
            return null;
        }
        if (domain != null && domain.getCodeSource() != null && !name.contains("$$")) {
            changes.check(name, bytes);
        }
        try {
            ClassReader reader = new ClassReader(bytes);
            ClassWriter writer = new ClassWriter(reader, 0);
            ClassRewriter rewriter = new ClassRewriter(writer);
            reader.accept(rewriter, 0);
            return rewriter.hasChanged() ? writer.toByteArray() : null;
        } catch (RuntimeException e) {
            supervisor.warn("the clocks and random numbers of " + name.replace('/', '.') + " are not replayed: " + e);
            return null;
        }
    }

    private static boolean isJdks(Module module) {
        return module.isNamed()
                && (module.getName().startsWith("java.") || module.getName().startsWith("jdk."));
    }
}
