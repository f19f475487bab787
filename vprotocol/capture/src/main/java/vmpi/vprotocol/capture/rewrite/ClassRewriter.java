package vmpi.vprotocol.capture.rewrite;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import vmpi.vprotocol.capture.hooks.Reflected;
import vmpi.vprotocol.capture.hooks.SerialLambdas;
import vmpi.vprotocol.capture.hooks.SetUpObjects;
import vmpi.vprotocol.capture.hooks.Unreplayed;

/**
 * Applies the {@link Redirects} to one class. A reference to a captured method is turned to a private bridge that makes
 * the call. No branch is added, so the frames stay as they are and no other class has to be loaded.
 */
final class ClassRewriter extends ClassVisitor {
    private static final int IMPLEMENTATION = 1;
    private static final String INITIALIZER = "<clinit>";
    private static final Hook NOTE = new Hook("Unreplayed", "note", "(ILjava/lang/String;)V");

    private final Redirects redirects;
    private final ObjectCreation creation;
    private final List<Bridge> bridges = new ArrayList<>();
    private String className = "";
    private String parent = "";
    private int version;
    private boolean isInterface;
    private boolean changed;

    ClassRewriter(ClassVisitor next, Redirects redirects, ObjectCreation creation) {
        super(Opcodes.ASM9, next);
        this.redirects = redirects;
        this.creation = creation;
    }

    boolean hasChanged() {
        return changed;
    }

    @Override
    public void visit(int version, int access, String name, String signature, String parent, String[] interfaces) {
        className = name;
        this.parent = parent;
        this.version = version;
        isInterface = (access & Opcodes.ACC_INTERFACE) != 0;
        super.visit(version, access, name, signature, parent, interfaces);
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, @Nullable String signature, String @Nullable [] thrown) {
        MethodVisitor code = super.visitMethod(access, name, descriptor, signature, thrown);
        if (name.equals(INITIALIZER)) {
            changed = true;
            code = InStrand.ofInitializer(code, className, version);
        }
        Calls calls = new Calls(code, name);
        changed |= SetUpObjects.areWanted();
        return SetUpObjects.areWanted() ? new PlatformObjects(calls, name.equals("<init>") ? parent : "") : calls;
    }

    @Override
    public void visitEnd() {
        int access = Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC;
        for (Bridge bridge : bridges) {
            bridge.write(
                    visitMethod(access, bridge.name(), bridge.descriptor(), null, null),
                    Invocation.of(bridge.target())::emit);
        }
        super.visitEnd();
    }

    /** The bridge of a reference that is bound to a receiver must take exactly the type that has been captured. */
    private Handle bridgeTo(Handle target, Type[] captured, boolean serializable) {
        String receiver = captured.length > 0 ? captured[0].getDescriptor() : "L" + target.getOwner() + ";";
        Bridge bridge = new Bridge(Reflected.BRIDGE + bridges.size(), target, receiver);
        bridges.add(bridge);
        if (serializable) {
            SerialLambdas.addBridge(
                    className,
                    bridge.name(),
                    new SerialLambdas.Target(target.getTag(), target.getOwner(), target.getName(), target.getDesc()));
        }
        return new Handle(Opcodes.H_INVOKESTATIC, className, bridge.name(), bridge.descriptor(), isInterface);
    }

    private static @Nullable Replacement showingObject(Invocation constructor, @Nullable Hook hook) {
        return hook == null
                ? null
                : code -> {
                    code.visitInsn(Opcodes.DUP);
                    constructor.then(hook).emit(code);
                };
    }

    private final class Calls extends MethodVisitor {
        private final String method;

        Calls(MethodVisitor next, String method) {
            super(Opcodes.ASM9, next);
            this.method = method;
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean ofInterface) {
            Invocation call = new Invocation(opcode, owner, name, descriptor, ofInterface);
            if (call.is(SaveLoops.CHECKPOINT, "restore")) {
                changed = true;
                SetUpObjects.want();
            }
            Replacement replacement;
            if (call.is("java/lang/Object", "<init>")) {
                replacement = showingObject(call, creation.afterConstructor(method));
            } else {
                note(redirects.unreplayed(call));
                replacement = redirects.of(call, method);
            }
            if (replacement == null) {
                call.emit(mv);
            } else {
                changed = true;
                replacement.emit(mv);
            }
        }

        @Override
        public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
            if (bootstrap.getOwner().equals("java/lang/invoke/LambdaMetafactory")
                    && arguments[IMPLEMENTATION] instanceof Handle target
                    && redirects.of(Invocation.of(target), method) != null) {
                Object[] bridged = arguments.clone();
                bridged[IMPLEMENTATION] = bridgeTo(
                        target,
                        Type.getArgumentTypes(descriptor),
                        bootstrap.getName().equals("altMetafactory"));
                super.visitInvokeDynamicInsn(name, descriptor, bootstrap, bridged);
            } else {
                super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
            }
        }

        @Override
        public void visitLdcInsn(Object value) {
            note(redirects.unreplayedConstant(value));
            super.visitLdcInsn(value);
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
            if (opcode == Opcodes.PUTSTATIC
                    && method.equals(INITIALIZER)
                    && ObjectCreation.isFixedWhenStored(descriptor)) {
                mv.visitInsn(Opcodes.DUP);
                Hook.FIX_HASH.call(mv);
            }
            super.visitFieldInsn(opcode, owner, name, descriptor);
        }

        @Override
        public void visitMaxs(int maxStack, int maxLocals) {
            super.visitMaxs(maxStack + Replacement.EXTRA_STACK, maxLocals);
        }

        @SuppressWarnings("EnumOrdinal")
        private void note(@Nullable Unreplayed thing) {
            if (thing != null) {
                changed = true;
                mv.visitIntInsn(Opcodes.BIPUSH, thing.ordinal());
                mv.visitLdcInsn(className.replace('/', '.') + "." + method);
                NOTE.call(mv);
            }
        }
    }
}
