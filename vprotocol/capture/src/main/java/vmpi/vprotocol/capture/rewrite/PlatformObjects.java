package vmpi.vprotocol.capture.rewrite;

import java.util.ArrayDeque;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Shows to {@code SetUpObjects} what a method makes without a call of {@code Object}'s constructor in the program's own
 * code: arrays, lambdas, clones, and objects of the JDK's classes or of their subclasses.
 */
final class PlatformObjects extends MethodVisitor {
    private final String parent;

    /** The {@code new} instructions whose constructor has yet to be called, the newest first. */
    private final ArrayDeque<Unfinished> unfinished = new ArrayDeque<>();

    /** Its object is known to be left on the stack only in the usual pattern: {@code new}, {@code dup}, the arguments. */
    private static final class Unfinished {
        final String type;
        boolean copied;
        boolean disturbed;

        Unfinished(String type) {
            this.type = type;
        }
    }

    /** @param parent the superclass if the method is a constructor, and otherwise empty */
    PlatformObjects(MethodVisitor next, String parent) {
        super(Opcodes.ASM9, next);
        this.parent = parent;
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
        beforeOther();
        super.visitTypeInsn(opcode, type);
        if (opcode == Opcodes.NEW) {
            unfinished.push(new Unfinished(type));
        } else if (opcode == Opcodes.ANEWARRAY) {
            showTop();
        }
    }

    @Override
    public void visitIntInsn(int opcode, int operand) {
        beforeOther();
        super.visitIntInsn(opcode, operand);
        if (opcode == Opcodes.NEWARRAY) {
            showTop();
        }
    }

    @Override
    public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
        super.visitMultiANewArrayInsn(descriptor, dimensions);
        super.visitInsn(Opcodes.DUP);
        super.visitIntInsn(Opcodes.SIPUSH, dimensions);
        new Hook("SetUpObjects", "madeNested", "(Ljava/lang/Object;I)V").call(mv);
    }

    @Override
    public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
        beforeOther();
        super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
        if (bootstrap.getOwner().equals("java/lang/invoke/LambdaMetafactory")) {
            showTop();
        }
    }

    @Override
    public void visitInsn(int opcode) {
        Unfinished newest = unfinished.peek();
        if (opcode == Opcodes.DUP && newest != null && !newest.copied) {
            newest.copied = true;
        } else if (opcode >= Opcodes.POP && opcode <= Opcodes.SWAP && opcode != Opcodes.DUP) {
            disturbAll();
        } else {
            beforeOther();
        }
        super.visitInsn(opcode);
    }

    @Override
    public void visitVarInsn(int opcode, int local) {
        beforeOther();
        if (opcode == Opcodes.ASTORE) {
            disturbAll();
        }
        super.visitVarInsn(opcode, local);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
        beforeOther();
        super.visitFieldInsn(opcode, owner, name, descriptor);
    }

    @Override
    public void visitLdcInsn(Object value) {
        beforeOther();
        super.visitLdcInsn(value);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean ofInterface) {
        beforeOther();
        super.visitMethodInsn(opcode, owner, name, descriptor, ofInterface);
        if (name.equals("clone") && descriptor.equals("()Ljava/lang/Object;")) {
            showTop();
        } else if (name.equals("<init>")) {
            afterConstructor(owner);
        }
    }

    private void afterConstructor(String type) {
        Unfinished made = unfinished.poll();
        boolean isPlatforms =
                type.startsWith("java/") && !type.equals("java/lang/Object") && !type.equals("java/lang/Record");
        if (isPlatforms && made != null && made.type.equals(type) && !made.disturbed) {
            showTop();
        } else if (isPlatforms && made == null && type.equals(parent) && !type.equals("java/lang/Enum")) {
            super.visitVarInsn(Opcodes.ALOAD, 0);
            ObjectCreation.MADE_IN_SET_UP.call(mv);
        }
    }

    private void beforeOther() {
        Unfinished newest = unfinished.peek();
        if (newest != null && !newest.copied) {
            newest.disturbed = true;
        }
    }

    private void disturbAll() {
        for (Unfinished each : unfinished) {
            each.disturbed = true;
        }
    }

    private void showTop() {
        super.visitInsn(Opcodes.DUP);
        ObjectCreation.MADE_IN_SET_UP.call(mv);
    }
}
