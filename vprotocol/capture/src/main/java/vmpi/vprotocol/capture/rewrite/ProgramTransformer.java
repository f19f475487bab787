package vmpi.vprotocol.capture.rewrite;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import vmpi.control.Supervisor;
import vmpi.vprotocol.capture.hooks.Coverage;
import vmpi.vprotocol.capture.hooks.SetUpObjects;
import vmpi.vprotocol.classes.ClassWatch;

/** Sees each class as it is loaded, and rewrites those that are neither the JDK's nor vmpi's. */
final class ProgramTransformer implements ClassFileTransformer {
    private final Supervisor supervisor;
    private final Coverage coverage;
    private volatile boolean hasSeenMain;

    ProgramTransformer(Supervisor supervisor, Coverage coverage) {
        this.coverage = coverage;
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
        if (loader == null || name == null || ClassWatch.isJdks(module) || name.startsWith("jdk/internal/")) {
            return null;
        }
        try {
            ClassReader reader = new ClassReader(bytes);
            if (!hasSeenMain) {
                hasSeenMain = true;
                if (Mentions.reach(reader, SaveLoops.CHECKPOINT, loader)) {
                    SetUpObjects.want();
                }
            }
            ClassWriter writer = new ClassWriter(reader, 0);
            ClassRewriter rewriter = new ClassRewriter(
                    writer,
                    new Redirects(name.replace('/', '.'), coverage, new Supertypes(loader, reader)),
                    new ObjectCreation(reader));
            reader.accept(SaveLoops.marking(reader, rewriter), 0);
            return rewriter.hasChanged() ? writer.toByteArray() : null;
        } catch (RuntimeException e) {
            supervisor.warn("the clocks and random numbers of " + name.replace('/', '.') + " are not replayed: " + e);
            return null;
        }
    }
}
