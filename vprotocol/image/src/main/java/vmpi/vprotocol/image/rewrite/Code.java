package vmpi.vprotocol.image.rewrite;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.AnalyzerAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import vmpi.vprotocol.image.jvm.Obstacle;

/**
 * One method, with the types of its variables and operands before each instruction. A <em>site</em> is the place of an
 * instruction among the method's. Types are as in stack map frames, but a long or a double is followed by {@code TOP}.
 */
final class Code {
    record Types(List<Object> locals, List<Object> stack) {
        FrameNode frame() {
            Object[] variables = packed(locals);
            Object[] operands = packed(stack);
            return new FrameNode(Opcodes.F_NEW, variables.length, variables, operands.length, operands);
        }

        private static Object[] packed(List<Object> slots) {
            return IntStream.range(0, slots.size())
                    .filter(slot -> slot == 0 || !isWide(slots.get(slot - 1)))
                    .mapToObj(slots::get)
                    .toArray();
        }
    }

    static final int NOWHERE = -1;

    final String owner;
    final MethodNode method;
    final List<AbstractInsnNode> instructions = new ArrayList<>();

    private final List<@Nullable Types> types = new ArrayList<>();
    private final List<Integer> lines = new ArrayList<>();
    private final Map<LabelNode, Integer> sites = new HashMap<>();
    private final List<Integer> offsets;
    private @Nullable Liveness liveness;

    /** The method has been read with {@link ClassReader#EXPAND_FRAMES}. */
    Code(String owner, MethodNode method, List<Integer> offsets) {
        this.owner = owner;
        this.method = method;
        this.offsets = offsets;
        Map<Label, LabelNode> uninitialized = labelNewObjects();
        AnalyzerAdapter analyzer = new AnalyzerAdapter(owner, method.access, method.name, method.desc, null);
        int line = 0;
        for (AbstractInsnNode node : method.instructions) {
            if (node instanceof LabelNode label) {
                sites.put(label, instructions.size());
            } else if (node instanceof LineNumberNode number) {
                line = number.line;
            } else if (node.getOpcode() >= 0) {
                lines.add(line);
                instructions.add(node);
                types.add(
                        analyzer.locals == null
                                ? null
                                : new Types(copy(analyzer.locals, uninitialized), copy(analyzer.stack, uninitialized)));
            }
            node.accept(analyzer);
        }
    }

    static Code read(byte[] classFile, String methodName, String descriptor) {
        List<Integer> offsets = new ArrayList<>();
        ClassReader reader = new ClassReader(classFile) {
            @Override
            protected void readBytecodeInstructionOffset(int offset) {
                offsets.add(offset);
            }
        };
        Obstacle.require(hasFrames(reader), reader.getClassName() + " was compiled for Java 5 or older");
        ClassNode type = new ClassNode(Opcodes.ASM9) {
            @Override
            public @Nullable MethodVisitor visitMethod(
                    int access, String its, String itsDescriptor, String signature, String[] thrown) {
                boolean wanted = its.equals(methodName) && itsDescriptor.equals(descriptor);
                return wanted ? super.visitMethod(access, its, itsDescriptor, signature, thrown) : null;
            }
        };
        reader.accept(type, ClassReader.EXPAND_FRAMES);
        return new Code(type.name, type.methods.get(0), offsets);
    }

    static boolean hasFrames(ClassReader type) {
        return type.readUnsignedShort(6) >= Opcodes.V1_6;
    }

    static boolean isWide(Object type) {
        return Opcodes.LONG.equals(type) || Opcodes.DOUBLE.equals(type);
    }

    boolean has(int access) {
        return (method.access & access) != 0;
    }

    int siteAt(int offset) {
        return offsets.indexOf(offset);
    }

    int siteOf(LabelNode label) {
        return requireNonNull(sites.get(label));
    }

    Types before(int site) {
        return requireNonNull(types.get(site));
    }

    /** 0 if it is not known. */
    int lineOf(int site) {
        return lines.get(site);
    }

    boolean isReachable(int site) {
        return types.get(site) != null;
    }

    /** The variables that hold a reference which may still be used. A synchronised method needs its receiver to the end. */
    BitSet neededBefore(int site) {
        if (liveness == null) {
            liveness = new Liveness(this);
        }
        BitSet needed = liveness.before(site);
        if (has(Opcodes.ACC_SYNCHRONIZED) && !has(Opcodes.ACC_STATIC)) {
            needed.set(0);
        }
        return needed;
    }

    /** The labels to which an instruction may jump. */
    static List<LabelNode> targetsOf(AbstractInsnNode instruction) {
        List<LabelNode> targets = new ArrayList<>();
        if (instruction instanceof JumpInsnNode jump) {
            targets.add(jump.label);
        } else if (instruction instanceof TableSwitchInsnNode table) {
            targets.add(table.dflt);
            targets.addAll(table.labels);
        } else if (instruction instanceof LookupSwitchInsnNode lookup) {
            targets.add(lookup.dflt);
            targets.addAll(lookup.labels);
        }
        return targets;
    }

    /** The last site with no operands through which every way to this one leads; {@link #NOWHERE} if there is none. */
    int statementOf(int site) {
        int start = site;
        for (int earlier = site; earlier >= 0; earlier--) {
            for (LabelNode target : targetsOf(instructions.get(earlier))) {
                start = earlier < start && start < siteOf(target) && siteOf(target) <= site ? earlier : start;
            }
            if (earlier == start
                    && (!isReachable(start) || !before(start).stack().isEmpty())) {
                start--;
            }
        }
        return start;
    }

    /** Whether a variable may come to hold another reference between two sites. */
    boolean storesBetween(int from, int to) {
        return instructions.subList(from, to).stream().anyMatch(each -> each.getOpcode() == Opcodes.ASTORE);
    }

    /** Inserts after the labels and the frame of a site, so that every way to it leads through {@code code}. */
    void insertBefore(int site, InsnList code) {
        AbstractInsnNode instruction = instructions.get(site);
        AbstractInsnNode head = instruction.getOpcode() == Opcodes.NEW ? instruction.getPrevious() : instruction;
        method.instructions.insertBefore(head, code);
    }

    /**
     * Frames name an object that is not constructed yet by the label of its {@code new}. That may also be the target of a
     * jump, so each gets a label of its own, and code can be inserted between the two.
     */
    private Map<Label, LabelNode> labelNewObjects() {
        Map<Label, LabelNode> own = new HashMap<>();
        for (AbstractInsnNode node : method.instructions.toArray()) {
            if (node.getOpcode() == Opcodes.NEW) {
                LabelNode label = new LabelNode();
                method.instructions.insertBefore(node, label);
                for (AbstractInsnNode at = label; at != null && at.getOpcode() < 0; at = at.getPrevious()) {
                    if (at instanceof LabelNode other) {
                        own.put(other.getLabel(), label);
                    }
                }
            }
        }
        for (AbstractInsnNode node : method.instructions) {
            if (node instanceof FrameNode frame) {
                frame.local = copy(frame.local, own);
                frame.stack = copy(frame.stack, own);
            }
        }
        return own;
    }

    private static List<Object> copy(List<Object> slots, Map<Label, LabelNode> uninitialized) {
        List<Object> copy = new ArrayList<>(slots.size());
        for (Object type : slots) {
            Object label = type instanceof LabelNode node ? node.getLabel() : type;
            copy.add(label instanceof Label ? requireNonNull(uninitialized.get(label)) : type);
        }
        return copy;
    }
}
