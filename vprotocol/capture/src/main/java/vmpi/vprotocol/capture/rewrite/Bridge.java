package vmpi.vprotocol.capture.rewrite;

import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * A static method that makes one call, so that a reference to it can take the place of a reference to a captured method.
 *
 * @param receiver the descriptor of its first parameter, if the target is an instance method
 */
record Bridge(String name, Handle target, String receiver) {
    String descriptor() {
        return switch (target.getTag()) {
            case Opcodes.H_INVOKESTATIC -> target.getDesc();
            case Opcodes.H_NEWINVOKESPECIAL -> target.getDesc().replace(")V", ")L" + target.getOwner() + ";");
            default -> "(" + receiver + target.getDesc().substring(1);
        };
    }

    void write(MethodVisitor code, Replacement call) {
        code.visitCode();
        if (target.getTag() == Opcodes.H_NEWINVOKESPECIAL) {
            code.visitTypeInsn(Opcodes.NEW, target.getOwner());
            code.visitInsn(Opcodes.DUP);
        }
        int locals = 0;
        for (Type parameter : Type.getArgumentTypes(descriptor())) {
            code.visitVarInsn(parameter.getOpcode(Opcodes.ILOAD), locals);
            locals += parameter.getSize();
        }
        call.emit(code);
        code.visitInsn(Type.getReturnType(descriptor()).getOpcode(Opcodes.IRETURN));
        code.visitMaxs(locals + 2, locals);
        code.visitEnd();
    }
}
