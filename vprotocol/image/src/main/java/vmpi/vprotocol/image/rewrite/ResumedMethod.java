package vmpi.vprotocol.image.rewrite;

import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.AnalyzerAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;
import vmpi.vprotocol.image.hooks.Resumption;
import vmpi.vprotocol.image.jvm.Obstacle;

/**
 * A copy of a method that begins by setting its variables from {@link Resumption}, and goes on after one of its calls.
 *
 * <p>The verifier and the compilers want a monitor to be entered, and an object to be allocated, by the same instruction on
 * every path. So the way to the call leads over each such <em>stop</em> that encloses it, with dummies in the variables.
 */
final class ResumedMethod {
    private static final String HOOKS = Type.getInternalName(Resumption.class);
    private static final String CONSTRUCTOR = "<init>";

    /**
     * Some instructions that are run again.
     *
     * @param monitor the variable that holds the monitor, or {@link Code#NOWHERE} for a {@code new}
     */
    private record Stop(int first, int next, int monitor) {}

    final MethodNode method;

    private final Code code;
    private final int site;

    /** The site that each call of the copy stands for. */
    private final Map<LabelNode, Integer> calls = new HashMap<>();

    private final BitSet entered = new BitSet();

    private ResumedMethod(Code code, int site, boolean isMain) {
        this.code = code;
        this.site = site;
        this.method = code.method;
        int start = method.name.equals(CONSTRUCTOR) ? dropSuperCall() : 0;
        labelCalls(start);
        InsnList prologue = new InsnList();
        LabelNode original = new LabelNode();
        if (isMain) {
            prologue.add(hook("begin", "()Z"));
            prologue.add(new JumpInsnNode(Opcodes.IFEQ, original));
        }
        prologue.add(wayFrom(stops().iterator(), 0));
        prologue.add(landing(original, code.before(start)));
        method.instructions.insert(prologue);
    }

    /** A method with the same name, so that stack traces stay as they were. {@code index} tells it from other such. */
    static ResumedMethod overload(Code code, int site, int index) {
        ResumedMethod resumed = new ResumedMethod(code, site, false);
        MethodNode method = resumed.method;
        int kept = code.has(Opcodes.ACC_SYNCHRONIZED)
                ? method.access & (Opcodes.ACC_SYNCHRONIZED | Opcodes.ACC_STATIC)
                : Opcodes.ACC_STATIC;
        method.access = Opcodes.ACC_PRIVATE | Opcodes.ACC_SYNTHETIC | kept;
        method.name = method.name.equals(CONSTRUCTOR) ? "new" : method.name;
        method.desc = "(L" + HOOKS + ";" + "I".repeat(index) + ")"
                + Type.getDescriptor(FrameLayout.erased(Type.getReturnType(method.desc)));
        method.signature = null;
        method.parameters = null;
        method.visibleAnnotations = null;
        method.visibleParameterAnnotations = null;
        method.invisibleParameterAnnotations = null;
        method.visibleTypeAnnotations = null;
        return resumed;
    }

    /** Takes the place of {@code main}, and runs from its start if there is nothing to resume. */
    static ResumedMethod main(Code code, int site) {
        return new ResumedMethod(code, site, true);
    }

    /** By offset in the copy, the sites of the original. It is known once the copy has been written. */
    Map<Integer, Integer> sitesByOffset() {
        Map<Integer, Integer> sites = new HashMap<>();
        calls.forEach((label, original) -> sites.put(label.getLabel().getOffset(), original));
        return sites;
    }

    /** The types of the operands that outlast a call. */
    static List<Object> operandsBelow(Code code, int site) {
        MethodInsnNode call = (MethodInsnNode) code.instructions.get(site);
        List<Object> after = typesAfter(code, site).stack();
        return after.subList(0, after.size() - Type.getReturnType(call.desc).getSize());
    }

    /** The variables that hold the monitors of the blocks around a site. Each block has a handler that exits its own. */
    static List<Integer> monitorsAt(Code code, int site) {
        List<Integer> variables = new ArrayList<>();
        for (TryCatchBlockNode block : blocksAround(code, site)) {
            int handler = code.siteOf(block.handler);
            if (block.type == null) {
                for (int at = handler; at < handler + 2 && at + 1 < code.instructions.size(); at++) {
                    if (code.instructions.get(at) instanceof VarInsnNode load
                            && code.instructions.get(at + 1).getOpcode() == Opcodes.MONITOREXIT) {
                        variables.add(load.var);
                    }
                }
            }
        }
        return variables;
    }

    private static Code.Types typesAfter(Code code, int site) {
        Code.Types before = code.before(site);
        AnalyzerAdapter analyzer = new AnalyzerAdapter(code.owner, Opcodes.ACC_STATIC, "", "()V", null);
        analyzer.stack.addAll(before.stack());
        for (Object type : before.stack()) {
            if (type instanceof LabelNode label) {
                analyzer.uninitializedTypes.put(label, ((TypeInsnNode) code.instructions.get(code.siteOf(label))).desc);
            }
        }
        code.instructions.get(site).accept(analyzer);
        return new Code.Types(before.locals(), analyzer.stack);
    }

    private List<Stop> stops() {
        TreeMap<Integer, Stop> stops = new TreeMap<>();
        for (int variable : monitorsAt(code, site)) {
            int at = site;
            while (at >= 2 && !entersMonitor(at, variable)) {
                at--;
            }
            require(at >= 2 && code.instructions.get(at - 2).getOpcode() == Opcodes.DUP);
            stops.put(at, new Stop(at - 2, at + 1, variable));
        }
        for (Object type : operandsBelow(code, site)) {
            if (type instanceof LabelNode label) {
                int at = code.siteOf(label);
                require(code.instructions.get(at + 1).getOpcode() == Opcodes.DUP);
                stops.put(at, new Stop(at, at + 2, Code.NOWHERE));
            }
        }
        return List.copyOf(stops.values());
    }

    private boolean entersMonitor(int at, int variable) {
        return code.instructions.get(at).getOpcode() == Opcodes.MONITORENTER
                && code.instructions.get(at - 1) instanceof VarInsnNode store
                && store.var == variable;
    }

    /** The code that leads to the next stop, or to the end of the call. So many operands are in place already. */
    private InsnList wayFrom(Iterator<Stop> stops, int depth) {
        if (!stops.hasNext()) {
            return wayToCall(depth);
        }
        Stop stop = stops.next();
        Code.Types types = code.before(stop.first());
        InsnList way = setVariables(types, false);
        if (stop.monitor() == Code.NOWHERE) {
            way.add(pushOperands(types.stack(), depth));
        } else {
            require(depth == 0 && types.stack().size() == 1);
            way.add(load(types.stack().get(0), stop.monitor()));
            entered.set(stop.monitor());
        }
        LabelNode arrival = new LabelNode();
        way.add(new JumpInsnNode(Opcodes.GOTO, arrival));
        InsnList landing = landing(arrival, types);
        landing.insert(new InsnNode(Opcodes.NOP));
        code.insertBefore(stop.first(), landing);

        LabelNode usual = new LabelNode();
        InsnList onward = new InsnList();
        onward.add(hook("isUnderWay", "()Z"));
        onward.add(new JumpInsnNode(Opcodes.IFEQ, usual));
        LabelNode rest = new LabelNode();
        onward.add(rest);
        onward.add(lineOf(stop.next()));
        onward.add(landing(usual, code.before(stop.next())));
        insertBeforeCallLabel(stop.next(), onward);
        method.instructions.insert(
                rest, wayFrom(stops, code.before(stop.next()).stack().size()));
        return way;
    }

    private InsnList wayToCall(int depth) {
        MethodInsnNode call = (MethodInsnNode) code.instructions.get(site);
        Type result = Type.getReturnType(call.desc);
        InsnList way = lineOf(site);
        way.add(setVariables(code.before(site), true));
        way.add(pushOperands(operandsBelow(code, site), depth));
        way.add(hook("next", "()Ljava/lang/invoke/MethodHandle;"));
        LabelNode start = labelFor(site);
        way.add(start);
        way.add(new MethodInsnNode(
                Opcodes.INVOKEVIRTUAL,
                "java/lang/invoke/MethodHandle",
                "invokeExact",
                "()" + Type.getDescriptor(FrameLayout.erased(result))));
        LabelNode end = new LabelNode();
        way.add(end);
        catchAsAtSite(start, end);
        if (result.getSort() >= Type.ARRAY) {
            way.add(new TypeInsnNode(Opcodes.CHECKCAST, result.getInternalName()));
        }
        LabelNode after = new LabelNode();
        way.add(new JumpInsnNode(Opcodes.GOTO, after));
        method.instructions.insert(call, landing(after, typesAfter(code, site)));
        return way;
    }

    /** The resumed call lies elsewhere than the original, but what it throws must reach the same handlers, in their order. */
    private void catchAsAtSite(LabelNode start, LabelNode end) {
        method.tryCatchBlocks.addAll(
                0,
                blocksAround(code, site).stream()
                        .map(block -> new TryCatchBlockNode(start, end, block.handler, block.type))
                        .toList());
    }

    private static List<TryCatchBlockNode> blocksAround(Code code, int site) {
        return code.method.tryCatchBlocks.stream()
                .filter(block -> code.siteOf(block.start) <= site && site < code.siteOf(block.end))
                .toList();
    }

    private InsnList setVariables(Code.Types types, boolean real) {
        InsnList stores = new InsnList();
        for (int slot = 0; slot < types.locals().size(); slot++) {
            Object type = types.locals().get(slot);
            if (!Opcodes.TOP.equals(type) && !entered.get(slot)) {
                if (real) {
                    stores.add(load(type, slot));
                } else {
                    stores.add(new InsnNode(zeroOf(type)));
                }
                stores.add(new VarInsnNode(kindOf(type).getOpcode(Opcodes.ISTORE), slot));
            }
        }
        return stores;
    }

    private InsnList pushOperands(List<Object> stack, int depth) {
        InsnList loads = new InsnList();
        for (int i = depth; i < stack.size(); i++) {
            if (!Opcodes.TOP.equals(stack.get(i))) {
                loads.add(load(stack.get(i), code.before(site).locals().size() + i));
            }
        }
        return loads;
    }

    private static InsnList load(Object type, int slot) {
        InsnList load = new InsnList();
        if (Opcodes.NULL.equals(type)) {
            load.add(new InsnNode(Opcodes.ACONST_NULL));
            return load;
        }
        load.add(new LdcInsnNode(slot));
        if (type instanceof String name) {
            load.add(hook("reference", "(I)Ljava/lang/Object;"));
            load.add(new TypeInsnNode(Opcodes.CHECKCAST, name));
            return load;
        }
        load.add(hook("bits", "(I)J"));
        if (!Code.isWide(type)) {
            load.add(new InsnNode(Opcodes.L2I));
        }
        if (Opcodes.FLOAT.equals(type)) {
            load.add(new MethodInsnNode(Opcodes.INVOKESTATIC, "java/lang/Float", "intBitsToFloat", "(I)F"));
        } else if (Opcodes.DOUBLE.equals(type)) {
            load.add(new MethodInsnNode(Opcodes.INVOKESTATIC, "java/lang/Double", "longBitsToDouble", "(J)D"));
        }
        return load;
    }

    /** Removes all up to the call of the other constructor, which has been made. Returns the first site that is left. */
    private int dropSuperCall() {
        int start = site;
        while (!code.isReachable(start - 1) || !code.before(start - 1).locals().contains(Opcodes.UNINITIALIZED_THIS)) {
            start--;
        }
        for (AbstractInsnNode node = code.instructions.get(start - 1); node != null; ) {
            AbstractInsnNode previous = node.getPrevious();
            if (!(node instanceof LabelNode)) {
                method.instructions.remove(node);
            }
            node = previous;
        }
        int first = start;
        method.tryCatchBlocks.removeIf(block -> code.siteOf(block.end) <= first);
        method.localVariables = null;
        for (AbstractInsnNode node : code.instructions.subList(start, code.instructions.size())) {
            if (node instanceof FieldInsnNode store
                    && store.getOpcode() == Opcodes.PUTFIELD
                    && store.owner.equals(code.owner)) {
                replaceStore(store);
            }
        }
        return start;
    }

    private void replaceStore(FieldInsnNode store) {
        InsnList call = new InsnList();
        Type type = Type.getType(store.desc);
        if (type.getSort() < Type.ARRAY) {
            String box = Type.getInternalName(
                    MethodType.methodType(FrameLayout.erased(type)).wrap().returnType());
            call.add(new MethodInsnNode(Opcodes.INVOKESTATIC, box, "valueOf", "(" + type + ")L" + box + ";"));
        }
        call.add(new LdcInsnNode(Type.getObjectType(code.owner)));
        call.add(new LdcInsnNode(store.name));
        call.add(hook("setField", "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Class;Ljava/lang/String;)V"));
        method.instructions.insert(store, call);
        method.instructions.remove(store);
    }

    private void labelCalls(int start) {
        for (int at = start; at < code.instructions.size(); at++) {
            if (code.instructions.get(at) instanceof MethodInsnNode call) {
                method.instructions.insertBefore(call, labelFor(at));
            }
        }
    }

    private void insertBeforeCallLabel(int at, InsnList added) {
        if (code.instructions.get(at) instanceof MethodInsnNode call) {
            method.instructions.insertBefore(call.getPrevious(), added);
        } else {
            code.insertBefore(at, added);
        }
    }

    private LabelNode labelFor(int original) {
        LabelNode label = new LabelNode();
        calls.put(label, original);
        return label;
    }

    private InsnList lineOf(int at) {
        InsnList mark = new InsnList();
        int line = code.lineOf(at);
        if (line > 0) {
            LabelNode label = new LabelNode();
            mark.add(label);
            mark.add(new LineNumberNode(line, label));
        }
        return mark;
    }

    /** A target for jumps. It ends in an instruction, since the next one may have a frame too. */
    private static InsnList landing(LabelNode label, Code.Types types) {
        InsnList landing = new InsnList();
        landing.add(label);
        landing.add(types.frame());
        landing.add(new InsnNode(Opcodes.NOP));
        return landing;
    }

    private static Type kindOf(Object type) {
        if (Code.isWide(type)) {
            return Opcodes.LONG.equals(type) ? Type.LONG_TYPE : Type.DOUBLE_TYPE;
        } else if (Opcodes.INTEGER.equals(type)) {
            return Type.INT_TYPE;
        }
        return Opcodes.FLOAT.equals(type) ? Type.FLOAT_TYPE : Type.getType(Object.class);
    }

    private static int zeroOf(Object type) {
        return switch (kindOf(type).getSort()) {
            case Type.INT -> Opcodes.ICONST_0;
            case Type.LONG -> Opcodes.LCONST_0;
            case Type.FLOAT -> Opcodes.FCONST_0;
            case Type.DOUBLE -> Opcodes.DCONST_0;
            default -> Opcodes.ACONST_NULL;
        };
    }

    private static MethodInsnNode hook(String name, String descriptor) {
        return new MethodInsnNode(Opcodes.INVOKESTATIC, HOOKS, name, descriptor);
    }

    private void require(boolean holds) {
        Obstacle.require(holds, code.owner + "." + method.name + " has bytecode that javac would not make");
    }
}
