package vmpi.vprotocol.capture.rewrite;

import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** An instruction that calls a method. Classes are named as in a class file. */
record Invocation(int opcode, String owner, String name, String descriptor, boolean ofInterface) {
    /** The call that a method reference makes. */
    static Invocation of(Handle target) {
        int opcode = switch (target.getTag()) {
            case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
            case Opcodes.H_INVOKEVIRTUAL -> Opcodes.INVOKEVIRTUAL;
            case Opcodes.H_INVOKEINTERFACE -> Opcodes.INVOKEINTERFACE;
            default -> Opcodes.INVOKESPECIAL;
        };
        return new Invocation(opcode, target.getOwner(), target.getName(), target.getDesc(), target.isInterface());
    }

    /** Whether its owner is one of the JDK's classes or vmpi's, among which are all that are captured. */
    boolean isOfPlatform() {
        return owner.startsWith("java/")
                || owner.startsWith("com/sun/management/")
                || owner.equals("mpi/MPI")
                || owner.equals("vmpi/Checkpoint");
    }

    /** Whether the class of its receiver decides which method it calls. */
    boolean isVirtual() {
        return opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE;
    }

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
