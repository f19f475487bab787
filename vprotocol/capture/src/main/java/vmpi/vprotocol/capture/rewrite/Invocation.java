package vmpi.vprotocol.capture.rewrite;

import org.objectweb.asm.MethodVisitor;

/** An instruction that calls a method. Classes are named as in a class file. */
record Invocation(int opcode, String owner, String name, String descriptor, boolean ofInterface) {
    boolean is(String ownerName, String methodName) {
        return name.equals(methodName) && owner.equals(ownerName);
    }

    /** The descriptors of its parameters, one after the other. */
    String parameters() {
        return descriptor.substring(1, descriptor.indexOf(')'));
    }

    String result() {
        return descriptor.substring(descriptor.indexOf(')') + 1);
    }

    void emit(MethodVisitor code) {
        code.visitMethodInsn(opcode, owner, name, descriptor, ofInterface);
    }

    /** The call as it is, with its result passed through a hook. */
    Replacement then(Hook filter) {
        return code -> {
            emit(code);
            filter.call(code);
        };
    }
}
