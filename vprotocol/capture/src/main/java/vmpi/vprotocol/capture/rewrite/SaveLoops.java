package vmpi.vprotocol.capture.rewrite;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import vmpi.vprotocol.capture.hooks.LoopMarks;
import vmpi.vprotocol.capture.strand.Strand;

/**
 * Finds the outermost loops that save a checkpoint, directly or through other methods of their class, in a class that
 * also calls {@code Checkpoint.restore}. It marks their tops, and their calls that may save.
 *
 * <p>A place in a method is the number of frames, calls and jumps before it, which is the same in each pass.
 */
final class SaveLoops {
    static final String CHECKPOINT = "vmpi/Checkpoint";
    private static final Hook TOP = new Hook("LoopMarks", "top", "(J)V");
    private static final Hook BEFORE_CALL = new Hook("LoopMarks", "beforeCall", "(J)V");
    private static final Hook AFTER_CALL = new Hook("LoopMarks", "afterCall", "(J)V");

    private final String className;

    /** By name and descriptor. */
    private final Map<String, Outline> methods = new HashMap<>();

    private final Set<String> savers = new HashSet<>(List.of(CHECKPOINT + ".save()V", CHECKPOINT + ".saveIfDue()V"));

    private SaveLoops(String className) {
        this.className = className;
    }

    /** Returns the visitor that marks this class's loops, if it has any, on its way to {@code next}. */
    static ClassVisitor marking(ClassReader type, ClassVisitor next) {
        if (!Mentions.classesIn(type).contains(CHECKPOINT)) {
            return next;
        }
        SaveLoops loops = new SaveLoops(type.getClassName());
        type.accept(loops.new Survey(), 0);
        if (!loops.calls(Set.of(CHECKPOINT + ".restore()Z"))) {
            return next;
        }
        loops.findSavers();
        return loops.new Marker(next);
    }

    private boolean calls(Set<String> targets) {
        for (Outline method : methods.values()) {
            if (!Collections.disjoint(method.calls.values(), targets)) {
                return true;
            }
        }
        return false;
    }

    private void findSavers() {
        for (boolean grew = true; grew; ) {
            grew = false;
            for (Map.Entry<String, Outline> method : methods.entrySet()) {
                if (!Collections.disjoint(method.getValue().calls.values(), savers)) {
                    grew |= savers.add(className + "." + method.getKey());
                }
            }
        }
    }

    private record Jump(int from, Label to) {}

    /** Counts places. */
    private static class Places extends MethodVisitor {
        int place;

        Places(@Nullable MethodVisitor next) {
            super(Opcodes.ASM9, next);
        }

        @Override
        public void visitFrame(int type, int localCount, Object[] locals, int stackCount, Object[] stack) {
            super.visitFrame(type, localCount, locals, stackCount, stack);
            place++;
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean ofInterface) {
            super.visitMethodInsn(opcode, owner, name, descriptor, ofInterface);
            place++;
        }

        @Override
        public void visitJumpInsn(int opcode, Label label) {
            super.visitJumpInsn(opcode, label);
            place++;
        }
    }

    /** One method's calls and jumps. */
    private static final class Outline extends Places {
        final Map<Integer, String> calls = new HashMap<>();
        private final Map<Label, Integer> labels = new HashMap<>();
        private final List<Jump> jumps = new ArrayList<>();

        /** Labels by which a frame names a {@code new} instruction. Nothing may be put in between. */
        private final Set<Object> pinned = new HashSet<>();

        Outline() {
            super(null);
        }

        @Override
        public void visitLabel(Label label) {
            labels.put(label, place);
        }

        @Override
        public void visitFrame(int type, int localCount, Object[] locals, int stackCount, Object[] stack) {
            pinned.addAll(Arrays.asList(locals).subList(0, type == Opcodes.F_CHOP ? 0 : localCount));
            pinned.addAll(Arrays.asList(stack).subList(0, stackCount));
            super.visitFrame(type, localCount, locals, stackCount, stack);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean ofInterface) {
            calls.put(place, owner + "." + name + descriptor);
            super.visitMethodInsn(opcode, owner, name, descriptor, ofInterface);
        }

        @Override
        public void visitJumpInsn(int opcode, Label label) {
            jumps.add(new Jump(place, label));
            super.visitJumpInsn(opcode, label);
        }

        /** For each call that may save, and each frame at which its loop is entered: the place of that loop's top. */
        Map<Integer, Integer> marks(Set<String> savers) {
            Map<Integer, Integer> marks = new HashMap<>();
            for (Map.Entry<Integer, String> call : calls.entrySet()) {
                Jump back = savers.contains(call.getValue()) ? outermostAround(call.getKey()) : null;
                List<Label> entries = back == null ? List.of() : entriesOf(back);
                if (back != null && Collections.disjoint(entries, pinned)) {
                    marks.put(call.getKey(), placeOf(back.to()));
                    for (Label entry : entries) {
                        marks.put(placeOf(entry), placeOf(back.to()));
                    }
                }
            }
            return marks;
        }

        private @Nullable Jump outermostAround(int call) {
            Jump outermost = null;
            for (Jump jump : jumps) {
                boolean around = placeOf(jump.to()) <= call && call < jump.from();
                if (around && (outermost == null || placeOf(jump.to()) <= placeOf(outermost.to()))) {
                    outermost = jump;
                }
            }
            return outermost;
        }

        /** Some compilers put a loop's test at its end, and enter the loop there. */
        private List<Label> entriesOf(Jump back) {
            int top = placeOf(back.to());
            List<Label> entries = new ArrayList<>(List.of(back.to()));
            for (Jump jump : jumps) {
                if (jump.from() < top && top < placeOf(jump.to()) && placeOf(jump.to()) <= back.from()) {
                    entries.add(jump.to());
                }
            }
            return entries;
        }

        private int placeOf(Label label) {
            return requireNonNull(labels.get(label));
        }
    }

    private final class Survey extends ClassVisitor {
        Survey() {
            super(Opcodes.ASM9);
        }

        @Override
        public MethodVisitor visitMethod(
                int access, String name, String descriptor, @Nullable String signature, String @Nullable [] thrown) {
            Outline outline = new Outline();
            methods.put(name + descriptor, outline);
            return outline;
        }
    }

    private final class Marker extends ClassVisitor {
        Marker(ClassVisitor next) {
            super(Opcodes.ASM9, next);
        }

        @Override
        public MethodVisitor visitMethod(
                int access, String name, String descriptor, @Nullable String signature, String @Nullable [] thrown) {
            MethodVisitor code = super.visitMethod(access, name, descriptor, signature, thrown);
            Map<Integer, Integer> marks =
                    requireNonNull(methods.get(name + descriptor)).marks(savers);
            if (marks.isEmpty()) {
                return code;
            }
            LoopMarks.expect();
            return new Marks(code, marks, Strand.mix(Strand.keyOf(className + "." + name + descriptor)));
        }
    }

    private static final class Marks extends Places {
        private final Map<Integer, Integer> marks;
        private final long methodKey;

        Marks(MethodVisitor next, Map<Integer, Integer> marks, long methodKey) {
            super(next);
            this.marks = marks;
            this.methodKey = methodKey;
        }

        @Override
        public void visitFrame(int type, int localCount, Object[] locals, int stackCount, Object[] stack) {
            Integer top = marks.get(place);
            super.visitFrame(type, localCount, locals, stackCount, stack);
            mark(top, TOP);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean ofInterface) {
            Integer top = marks.get(place);
            mark(top, BEFORE_CALL);
            super.visitMethodInsn(opcode, owner, name, descriptor, ofInterface);
            mark(top, AFTER_CALL);
        }

        private void mark(@Nullable Integer top, Hook hook) {
            if (top != null) {
                mv.visitLdcInsn(methodKey + top);
                hook.call(mv);
            }
        }
    }
}
