package vmpi.pessimist.agent;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * {@link ThreadLocalRandom} takes no seed, mixes in the thread's id, and may be passed around as any {@code Random}. So
 * the one method from which it draws is replaced, in the JDK's own class, when the program first asks for it.
 */
final class ThreadLocalRandomPatch implements ClassFileTransformer {
    static {
        Instrumentation instrumentation = ProcessCapture.instrumentation();
        // Drawing the rank's seed loads classes, which must not draw in turn.
        ProcessCapture.get().prepareSeed();
        instrumentation.addTransformer(new ThreadLocalRandomPatch(), true);
        try {
            instrumentation.retransformClasses(ThreadLocalRandom.class);
        } catch (UnmodifiableClassException e) {
            throw new IllegalStateException(e);
        }
    }

    static void ensure() {
        // The class initialiser does the work, once.
    }

    @Override
    public byte @Nullable [] transform(
            ClassLoader loader, String name, @Nullable Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        if (redefined != ThreadLocalRandom.class) {
            return null;
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        new ClassReader(bytes).accept(new NextSeed(writer), 0);
        return writer.toByteArray();
    }

    private static final class NextSeed extends ClassVisitor {
        NextSeed(ClassVisitor next) {
            super(Opcodes.ASM9, next);
        }

        @Override
        public @Nullable MethodVisitor visitMethod(
                int access, String name, String descriptor, String signature, String[] thrown) {
            MethodVisitor code = super.visitMethod(access, name, descriptor, signature, thrown);
            if (!name.equals("nextSeed")) {
                return code;
            }
            code.visitCode();
            code.visitMethodInsn(Opcodes.INVOKESTATIC, Redirects.CAPTURED, "threadLocalSeed", "()J", false);
            code.visitInsn(Opcodes.LRETURN);
            code.visitMaxs(0, 0);
            code.visitEnd();
            return null;
        }
    }
}
