package vmpi.vprotocol.image.rewrite;

import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;
import vmpi.vprotocol.image.hooks.SavePoints;

/** Adds the calls of {@link SavePoints} to a class. They go between statements, and add no branch and no variable. */
final class SavePointAdder extends ClassVisitor {
    private static final String HOOKS = Type.getInternalName(SavePoints.class);
    private static final String DESCRIPTOR = "(" + "Ljava/lang/Object;".repeat(4) + ")V";
    private static final int KEPT_AT_ONCE = 4;

    private final String className;
    private final CallGraph graph;
    private boolean changed;

    private SavePointAdder(ClassVisitor next, String className, CallGraph graph) {
        super(Opcodes.ASM9, next);
        this.className = className;
        this.graph = graph;
    }

    /** Null if the class needs none. */
    static byte @Nullable [] addTo(ClassReader type, CallGraph graph) {
        if (!Code.hasFrames(type)) {
            return null;
        }
        ClassWriter writer = new ClassWriter(type, 0);
        SavePointAdder adder = new SavePointAdder(writer, type.getClassName(), graph);
        type.accept(adder, ClassReader.EXPAND_FRAMES);
        return adder.changed ? writer.toByteArray() : null;
    }

    static boolean isSavePoint(AbstractInsnNode instruction) {
        return isHook(instruction, "saveIfDue");
    }

    /** Whether every reference that a variable holds during this call has been made to escape. */
    static boolean isGuarded(Code code, int site) {
        int statement = code.statementOf(site);
        return isSavePoint(code.instructions.get(site))
                || (statement > 0
                        && (isHook(code.instructions.get(statement - 1), "keep")
                                || isSavePoint(code.instructions.get(statement - 1)))
                        && !code.storesBetween(statement, site));
    }

    @Override
    public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
        MethodVisitor next = super.visitMethod(access, name, descriptor, signature, thrown);
        if (name.equals("<clinit>") || !graph.includes(className, name, descriptor)) {
            return next;
        }
        return new MethodNode(Opcodes.ASM9, access, name, descriptor, signature, thrown) {
            @Override
            public void visitEnd() {
                edit(new Code(className, this, List.of()));
                maxStack += KEPT_AT_ONCE;
                accept(next);
            }
        };
    }

    private void edit(Code code) {
        BitSet saving = new BitSet();
        BitSet leading = new BitSet();
        for (int site = 0; site < code.instructions.size(); site++) {
            AbstractInsnNode instruction = code.instructions.get(site);
            boolean saves = instruction instanceof MethodInsnNode call && CallGraph.communicates(call.owner, call.name);
            boolean leads = !saves && graph.leadsOn(instruction);
            int statement = saves || leads ? code.statementOf(site) : Code.NOWHERE;
            if (statement != Code.NOWHERE) {
                (saves ? saving : leading).set(statement);
                changed = true;
            }
            if (leads && instruction instanceof InvokeDynamicInsnNode) {
                code.method.instructions.insert(instruction, keepLambda());
            }
        }
        for (int site = saving.nextSetBit(0); site >= 0; site = saving.nextSetBit(site + 1)) {
            code.insertBefore(site, keep(code, site, "saveIfDue"));
        }
        for (int site = leading.nextSetBit(0); site >= 0; site = leading.nextSetBit(site + 1)) {
            code.insertBefore(site, keep(code, site, "keep"));
        }
    }

    /** Passes the variables that are still needed to {@code keep}, and the last of them to {@code lastHook}. */
    private static InsnList keep(Code code, int site, String lastHook) {
        BitSet needed = code.neededBefore(site);
        if (code.before(site).locals().contains(Opcodes.UNINITIALIZED_THIS)) {
            needed.clear(0);
        }
        InsnList added = new InsnList();
        do {
            for (int i = 0; i < KEPT_AT_ONCE; i++) {
                int variable = needed.nextSetBit(0);
                added.add(variable < 0 ? new InsnNode(Opcodes.ACONST_NULL) : new VarInsnNode(Opcodes.ALOAD, variable));
                needed.clear(Math.max(0, variable));
            }
            added.add(hook(needed.isEmpty() ? lastHook : "keep"));
        } while (!needed.isEmpty());
        return added;
    }

    /** The JDK's methods that are given a lambda cannot keep it themselves. */
    private static InsnList keepLambda() {
        InsnList added = new InsnList();
        for (int i = 0; i < KEPT_AT_ONCE; i++) {
            added.add(new InsnNode(Opcodes.DUP));
        }
        added.add(hook("keep"));
        return added;
    }

    private static MethodInsnNode hook(String name) {
        return new MethodInsnNode(Opcodes.INVOKESTATIC, HOOKS, name, DESCRIPTOR);
    }

    private static boolean isHook(AbstractInsnNode instruction, String name) {
        return instruction instanceof MethodInsnNode call && call.owner.equals(HOOKS) && call.name.equals(name);
    }
}
