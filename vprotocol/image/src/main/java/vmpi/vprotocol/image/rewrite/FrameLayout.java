package vmpi.vprotocol.image.rewrite;

import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import vmpi.vprotocol.image.jvm.Obstacle;

/**
 * What a method's frame holds while it makes one call.
 *
 * @param operands those that lie below the call's arguments
 * @param guarded whether a null in a variable is a real one, even in compiled code
 * @param monitors how many it holds, with that of a synchronised method
 * @param reflects whether the call is {@code Method.invoke}
 * @param result the call's return type; {@code Object} for any reference
 */
public record FrameLayout(
        FrameId id,
        List<Slot> variables,
        List<Slot> operands,
        boolean guarded,
        int monitors,
        String callee,
        boolean reflects,
        Class<?> result,
        boolean needsReceiver) {
    /** What must be saved of one slot. */
    public enum Slot {
        NOTHING,
        REFERENCE,
        /** An object whose constructor is the callee. */
        NEW_OBJECT,
        /** 32 bits. */
        NARROW,
        /** 64 bits, in this slot and the next. */
        WIDE
    }

    /** For the call at this offset in the method's bytecode. Throws {@link Obstacle} if no frame can be resumed there. */
    public static FrameLayout atOffset(byte[] classFile, String method, String descriptor, int offset) {
        Code code = Code.read(classFile, method, descriptor);
        return of(classFile, code, code.siteAt(offset));
    }

    public static FrameLayout atSite(byte[] classFile, FrameId id) {
        return of(classFile, Code.read(classFile, id.method(), id.descriptor()), id.site());
    }

    static Class<?> erased(Type type) {
        return type.getSort() >= Type.ARRAY
                ? Object.class
                : MethodType.fromMethodDescriptorString("()" + type, null).returnType();
    }

    private static FrameLayout of(byte[] classFile, Code code, int site) {
        FrameId id = new FrameId(
                code.owner.replace('/', '.'), code.method.name, code.method.desc, site, FrameId.checksumOf(classFile));
        if (site < 0
                || !(code.instructions.get(site) instanceof MethodInsnNode call)
                || call.owner.startsWith("java/lang/invoke/")
                || (call.owner.startsWith("java/lang/reflect/") && !call.name.equals("invoke"))) {
            throw new Obstacle("MPI is called through a reflected constructor or a method handle, in " + id);
        }
        Code.Types before = code.before(site);
        Obstacle.require(
                !before.locals().contains(Opcodes.UNINITIALIZED_THIS),
                "MPI is called from within this(...) or super(...), in " + id);
        BitSet needed = code.neededBefore(site);
        List<Slot> variables = new ArrayList<>();
        for (Object type : before.locals()) {
            Obstacle.require(!(type instanceof LabelNode), "a variable of " + id + " holds an unconstructed object");
            variables.add(type instanceof String && !needed.get(variables.size()) ? Slot.NOTHING : slotOf(type));
        }
        List<Slot> operands = new ArrayList<>();
        for (Object type : ResumedMethod.operandsBelow(code, site)) {
            boolean isNew = type instanceof String && before.stack().get(operands.size()) instanceof LabelNode;
            operands.add(isNew ? Slot.NEW_OBJECT : slotOf(type));
        }
        boolean isSynchronized = code.has(Opcodes.ACC_SYNCHRONIZED);
        int monitors = ResumedMethod.monitorsAt(code, site).size() + (isSynchronized ? 1 : 0);
        FrameLayout layout = new FrameLayout(
                id,
                variables,
                operands,
                SavePointAdder.isGuarded(code, site),
                monitors,
                call.name,
                call.owner.equals(Type.getInternalName(Method.class)),
                erased(Type.getReturnType(call.desc)),
                isSynchronized && !code.has(Opcodes.ACC_STATIC));
        // An image must not be saved that could not be resumed.
        ResumedMethod.overload(code, site, 0);
        return layout;
    }

    private static Slot slotOf(Object type) {
        if (type instanceof String) {
            return Slot.REFERENCE;
        } else if (Opcodes.INTEGER.equals(type) || Opcodes.FLOAT.equals(type)) {
            return Slot.NARROW;
        }
        return Code.isWide(type) ? Slot.WIDE : Slot.NOTHING;
    }
}
