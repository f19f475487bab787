package vmpi.vprotocol.capture.rewrite;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Has one class fix the hashes of those objects whose first use would come too late, or differ between processes. */
final class ObjectCreation {
    static final Hook MADE_IN_SET_UP = new Hook("SetUpObjects", "made", Hook.TAKES_OBJECT);

    private boolean hasOwnHash;
    private boolean locksItself;

    ObjectCreation(ClassReader type) {
        type.accept(new Survey(), ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    }

    /** What is to follow a call of {@code Object}'s constructor in this method; null if nothing. */
    @Nullable
    Hook afterConstructor(String method) {
        if (!method.equals("<init>")) {
            return MADE_IN_SET_UP;
        } else if (hasOwnHash) {
            return null;
        }
        // The header of an object that another thread locks may be out of reach.
        return locksItself ? Hook.FIX_HASH : MADE_IN_SET_UP;
    }

    /** Whether a class initialiser fixes the hash of what it stores in a static field of this type. */
    static boolean isFixedWhenStored(String descriptor) {
        return descriptor.length() > 1 && !descriptor.equals("Ljava/lang/String;");
    }

    private final class Survey extends ClassVisitor {
        Survey() {
            super(Opcodes.ASM9);
        }

        @Override
        public @Nullable MethodVisitor visitMethod(
                int access, String name, String descriptor, @Nullable String signature, String @Nullable [] thrown) {
            hasOwnHash |= name.equals("hashCode") && descriptor.equals("()I");
            locksItself |= (access & (Opcodes.ACC_SYNCHRONIZED | Opcodes.ACC_STATIC)) == Opcodes.ACC_SYNCHRONIZED;
            return null;
        }
    }
}
