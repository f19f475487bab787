package vmpi.vprotocol.capture.rewrite;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Makes a method enter a strand first, and leave it again however it ends. */
final class InStrand extends MethodVisitor {
    private final Hook enter;
    private final @Nullable String argument;
    private final int taskLocal;
    private final boolean hasFrames;
    private final Label start = new Label();

    private InStrand(MethodVisitor next, Hook enter, @Nullable String argument, int taskLocal, boolean hasFrames) {
        super(Opcodes.ASM9, next);
        this.enter = enter;
        this.argument = argument;
        this.taskLocal = taskLocal;
        this.hasFrames = hasFrames;
    }

    /** For a method that runs the task in this local variable, which the hook of this name is given. */
    static MethodVisitor ofTask(MethodVisitor next, String hook, int taskLocal) {
        return new InStrand(next, new Hook("Tasks", hook, Hook.TAKES_OBJECT), null, taskLocal, true);
    }

    static MethodVisitor ofInitializer(MethodVisitor next, String className, int classVersion) {
        Hook enter = new Hook("Tasks", "enterInitializer", "(Ljava/lang/String;)V");
        return new InStrand(next, enter, className, 0, (classVersion & 0xFFFF) >= Opcodes.V1_6);
    }

    @Override
    public void visitCode() {
        super.visitCode();
        if (argument == null) {
            mv.visitVarInsn(Opcodes.ALOAD, taskLocal);
        } else {
            mv.visitLdcInsn(argument);
        }
        enter.call(mv);
        mv.visitLabel(start);
    }

    @Override
    public void visitInsn(int opcode) {
        if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
            Hook.LEAVE_STRAND.call(mv);
        }
        super.visitInsn(opcode);
    }

    /** The handler is added last, so that the method's own come first. */
    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
        Label handler = new Label();
        mv.visitTryCatchBlock(start, handler, handler, null);
        mv.visitLabel(handler);
        if (hasFrames) {
            mv.visitFrame(Opcodes.F_FULL, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
        }
        Hook.LEAVE_STRAND.call(mv);
        if (argument != null) {
            new Hook("FailedInitializers", "note", "()V").call(mv);
        }
        mv.visitInsn(Opcodes.ATHROW);
        super.visitMaxs(Math.max(1, maxStack), maxLocals);
    }
}
