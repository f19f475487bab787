package vmpi.vprotocol.capture.jdk.rewrite;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import vmpi.vprotocol.capture.jdk.FileHooks;
import vmpi.vprotocol.capture.jdk.HookSite;

/** Writes the code that calls {@link FileHooks}. A call's arguments wait in local variables, two slots apart. */
final class HookCalls {
    private static final String HOOKS = Type.getInternalName(FileHooks.class);
    private static final Type OBJECT = Type.getType(Object.class);
    private static final String CALL = "(I[Ljava/lang/Object;)Ljava/lang/Object;";

    private final MethodVisitor mv;
    private final List<Type> types;
    private final Type result;
    private final int firstLocal;

    private HookCalls(MethodVisitor code, String descriptor, boolean hasReceiver, int firstLocal) {
        this.mv = code;
        this.types = new ArrayList<>(Arrays.asList(Type.getArgumentTypes(descriptor)));
        this.result = Type.getReturnType(descriptor);
        this.firstLocal = firstLocal;
        if (hasReceiver) {
            types.add(0, OBJECT);
        }
    }

    /**
     * Takes the place of a call. A loaded class cannot be given further methods, so the choice is made in the caller:
     *
     * <pre>
     * if (FileHooks.tracks(first argument) and (result = FileHooks.call(index, arguments)) != PASS) use the result;
     * else make the call;
     * </pre>
     */
    static void writeGuardedCall(
            MethodVisitor code,
            HookSite site,
            int opcode,
            String owner,
            String name,
            String descriptor,
            int freeLocal) {
        HookCalls calls = new HookCalls(code, descriptor, opcode != Opcodes.INVOKESTATIC, freeLocal);
        Label original = new Label();
        Label end = new Label();
        calls.storeArguments();
        if (site.isGuarded()) {
            calls.access(Opcodes.ILOAD, 0);
            calls.hook("tracks", calls.types.get(0).getSort() == Type.INT ? "(I)Z" : "(Ljava/lang/Object;)Z");
            code.visitJumpInsn(Opcodes.IFEQ, original);
        }
        calls.callHook("call", site);
        calls.useUnlessPassed(end);
        code.visitLabel(original);
        for (int i = 0; i < calls.types.size(); i++) {
            calls.access(Opcodes.ILOAD, i);
        }
        code.visitMethodInsn(opcode, owner, name, descriptor, false);
        code.visitLabel(end);
    }

    /** Makes an instance method that was native call {@link FileHooks#callInstead}. */
    static void writeBody(MethodVisitor code, HookSite site, String descriptor) {
        HookCalls calls = new HookCalls(code, descriptor, true, Type.getArgumentsAndReturnSizes(descriptor) >> 2);
        code.visitCode();
        int local = 0;
        for (Type type : calls.types) {
            code.visitVarInsn(type.getOpcode(Opcodes.ILOAD), local);
            local += type.getSize();
        }
        calls.storeArguments();
        calls.callHook("callInstead", site);
        calls.unbox(calls.result);
        code.visitInsn(calls.result.getOpcode(Opcodes.IRETURN));
        code.visitMaxs(0, 0);
        code.visitEnd();
    }

    private void storeArguments() {
        for (int i = types.size() - 1; i >= 0; i--) {
            access(Opcodes.ISTORE, i);
        }
    }

    private void callHook(String name, HookSite site) {
        mv.visitIntInsn(Opcodes.SIPUSH, site.index());
        mv.visitIntInsn(Opcodes.BIPUSH, types.size());
        mv.visitTypeInsn(Opcodes.ANEWARRAY, OBJECT.getInternalName());
        for (int i = 0; i < types.size(); i++) {
            mv.visitInsn(Opcodes.DUP);
            mv.visitIntInsn(Opcodes.BIPUSH, i);
            access(Opcodes.ILOAD, i);
            box(types.get(i));
            mv.visitInsn(Opcodes.AASTORE);
        }
        hook(name, CALL);
    }

    /** Goes to {@code end} with the result, or falls through. */
    private void useUnlessPassed(Label end) {
        Label passed = new Label();
        mv.visitInsn(Opcodes.DUP);
        mv.visitFieldInsn(Opcodes.GETSTATIC, HOOKS, "PASS", OBJECT.getDescriptor());
        mv.visitJumpInsn(Opcodes.IF_ACMPEQ, passed);
        unbox(result);
        mv.visitJumpInsn(Opcodes.GOTO, end);
        mv.visitLabel(passed);
        mv.visitInsn(Opcodes.POP);
    }

    private void access(int opcode, int index) {
        mv.visitVarInsn(types.get(index).getOpcode(opcode), firstLocal + 2 * index);
    }

    private void hook(String name, String descriptor) {
        mv.visitMethodInsn(Opcodes.INVOKESTATIC, HOOKS, name, descriptor, false);
    }

    private void box(Type type) {
        if (type.getSort() < Type.ARRAY) {
            String box = boxOf(type);
            mv.visitMethodInsn(Opcodes.INVOKESTATIC, box, "valueOf", "(" + type + ")L" + box + ";", false);
        }
    }

    private void unbox(Type type) {
        if (type.getSort() == Type.VOID) {
            mv.visitInsn(Opcodes.POP);
        } else if (type.getSort() >= Type.ARRAY) {
            mv.visitTypeInsn(Opcodes.CHECKCAST, type.getInternalName());
        } else {
            mv.visitTypeInsn(Opcodes.CHECKCAST, boxOf(type));
            mv.visitMethodInsn(Opcodes.INVOKEVIRTUAL, boxOf(type), type.getClassName() + "Value", "()" + type, false);
        }
    }

    private static String boxOf(Type type) {
        return switch (type.getSort()) {
            case Type.BOOLEAN -> "java/lang/Boolean";
            case Type.INT -> "java/lang/Integer";
            case Type.LONG -> "java/lang/Long";
            default -> throw new IllegalArgumentException("a native that takes or returns a " + type.getClassName());
        };
    }
}
