package vmpi.vprotocol.capture.rewrite;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Gives the native {@code Object.hashCode} a body that calls the hook, so that every use in every class is covered.
 * {@code System.identityHashCode} stays native: the hook needs it for a header that it cannot read.
 */
final class HashCodePatch extends ClassVisitor {
    static final String CLASS = "java/lang/Object";

    /**
     * Java 17's compiler still reads a hash that is there, and calls the body only for a new one. Later ones do so only
     * for a native method. Each complains on standard output unless the annotation says which it is.
     */
    private static final boolean STAYS_INTRINSIC = Runtime.version().feature() == 17;

    HashCodePatch(ClassVisitor next) {
        super(Opcodes.ASM9, next);
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
            int access, String name, String descriptor, @Nullable String signature, String @Nullable [] thrown) {
        if (!name.equals("hashCode")) {
            return super.visitMethod(access, name, descriptor, signature, thrown);
        }
        MethodVisitor code = super.visitMethod(access & ~Opcodes.ACC_NATIVE, name, descriptor, signature, thrown);
        if (STAYS_INTRINSIC) {
            code.visitAnnotation("Ljdk/internal/vm/annotation/IntrinsicCandidate;", true)
                    .visitEnd();
        }
        code.visitCode();
        code.visitVarInsn(Opcodes.ALOAD, 0);
        Hook.IDENTITY_HASH.call(code);
        code.visitInsn(Opcodes.IRETURN);
        code.visitMaxs(1, 1);
        code.visitEnd();
        return null;
    }
}
