package vmpi.pessimist.agent;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Applies the {@link Redirects} to one class. A reference to a captured method is turned to a private bridge that makes
 * the call. No branch is added, so the frames stay as they are and no other class has to be loaded.
 */
final class ClassRewriter extends ClassVisitor {
    private static final int IMPLEMENTATION = 1;

    private final Map<Handle, Handle> bridges = new LinkedHashMap<>();
    private String className = "";
    private boolean isInterface;
    private boolean changed;

    ClassRewriter(ClassVisitor next) {
        super(Opcodes.ASM9, next);
    }

    boolean hasChanged() {
        return changed;
    }

    @Override
    public void visit(int version, int access, String name, String signature, String parent, String[] interfaces) {
        className = name;
        isInterface = (access & Opcodes.ACC_INTERFACE) != 0;
        super.visit(version, access, name, signature, parent, interfaces);
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, @Nullable String signature, String @Nullable [] thrown) {
        return new Calls(super.visitMethod(access, name, descriptor, signature, thrown));
    }

    @Override
    public void visitEnd() {
        bridges.forEach(this::writeBridge);
        super.visitEnd();
    }

    private Handle bridgeTo(Handle target) {
        return bridges.computeIfAbsent(target, key -> {
            String owner = "L" + target.getOwner() + ";";
            String descriptor = switch (target.getTag()) {
                case Opcodes.H_INVOKESTATIC -> target.getDesc();
                case Opcodes.H_NEWINVOKESPECIAL -> "()" + owner;
                default -> "(" + owner + target.getDesc().substring(1);
            };
            return new Handle(
                    Opcodes.H_INVOKESTATIC, className, "vmpi$bridge$" + bridges.size(), descriptor, isInterface);
        });
    }

    private void writeBridge(Handle target, Handle bridge) {
        int access = Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC;
        MethodVisitor code = visitMethod(access, bridge.getName(), bridge.getDesc(), null, null);
        code.visitCode();
        if (target.getTag() == Opcodes.H_NEWINVOKESPECIAL) {
            code.visitTypeInsn(Opcodes.NEW, target.getOwner());
            code.visitInsn(Opcodes.DUP);
        }
        int locals = 0;
        for (Type parameter : Type.getArgumentTypes(bridge.getDesc())) {
            code.visitVarInsn(parameter.getOpcode(Opcodes.ILOAD), locals);
            locals += parameter.getSize();
        }
        code.visitMethodInsn(
                opcode(target), target.getOwner(), target.getName(), target.getDesc(), target.isInterface());
        code.visitInsn(Type.getReturnType(bridge.getDesc()).getOpcode(Opcodes.IRETURN));
        code.visitMaxs(locals + 2, locals);
        code.visitEnd();
    }

    private static int opcode(Handle handle) {
        return switch (handle.getTag()) {
            case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
            case Opcodes.H_INVOKEVIRTUAL -> Opcodes.INVOKEVIRTUAL;
            case Opcodes.H_INVOKEINTERFACE -> Opcodes.INVOKEINTERFACE;
            default -> Opcodes.INVOKESPECIAL;
        };
    }

    private final class Calls extends MethodVisitor {
        Calls(MethodVisitor next) {
            super(Opcodes.ASM9, next);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean ofInterface) {
            Redirects.Replacement replacement = Redirects.of(opcode, owner, name, descriptor);
            if (replacement == null) {
                super.visitMethodInsn(opcode, owner, name, descriptor, ofInterface);
            } else {
                changed = true;
                replacement.emit(mv);
            }
        }

        /**
         * A serialisable reference stays as it is, since its class checks the target's name as it reads one back. So
         * does one that is bound to a receiver, whose type a bridge would have to repeat exactly.
         */
        @Override
        public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
            if (bootstrap.getOwner().equals("java/lang/invoke/LambdaMetafactory")
                    && bootstrap.getName().equals("metafactory")
                    && descriptor.startsWith("()")
                    && arguments[IMPLEMENTATION] instanceof Handle target
                    && Redirects.of(opcode(target), target.getOwner(), target.getName(), target.getDesc()) != null) {
                Object[] bridged = arguments.clone();
                bridged[IMPLEMENTATION] = bridgeTo(target);
                super.visitInvokeDynamicInsn(name, descriptor, bootstrap, bridged);
            } else {
                super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
            }
        }

        @Override
        public void visitMaxs(int maxStack, int maxLocals) {
            super.visitMaxs(maxStack + Redirects.EXTRA_STACK, maxLocals);
        }
    }
}
