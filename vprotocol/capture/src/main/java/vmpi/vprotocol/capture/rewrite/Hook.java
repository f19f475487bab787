package vmpi.vprotocol.capture.rewrite;

import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** A static method in the package of hooks. Its class is given by name, so that it is loaded only once it is called. */
record Hook(String simpleClassName, String name, String descriptor) {
    static final String TAKES_OBJECT = "(Ljava/lang/Object;)V";

    static final Hook IDENTITY_HASH = new Hook("Identities", "of", "(Ljava/lang/Object;)I");
    static final Hook FIX_HASH = new Hook("Identities", "fix", TAKES_OBJECT);
    static final Hook LEAVE_STRAND = new Hook("Tasks", "leave", "()V");
    static final Hook PROCESSORS = new Hook("FactHooks", "processors", "(I)I");
    static final Hook THREAD_ID = new Hook("LogLines", "threadId", "(J)J");

    private static final String PACKAGE = "vmpi/vprotocol/capture/hooks/";

    int returnOpcode() {
        return Type.getReturnType(descriptor).getOpcode(Opcodes.IRETURN);
    }

    void call(MethodVisitor code) {
        code.visitMethodInsn(Opcodes.INVOKESTATIC, PACKAGE + simpleClassName, name, descriptor, false);
    }
}
