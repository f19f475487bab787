package vmpi.vprotocol.image.rewrite;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;
import vmpi.vprotocol.image.jvm.Obstacle;

/**
 * A method that resumes a frame, as it has been added to a class.
 *
 * @param original what it is a copy of
 * @param sites the original's site for the offset of each of its calls
 */
public record ResumedCopy(FrameId original, String name, String descriptor, Map<Integer, Integer> sites) {
    /** A class of the JDK is loaded already, so its copy gets a class of its own. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Standalone(byte[] classFile, ResumedCopy copy) {}

    /** Throws {@link Obstacle} if the method would not work outside its class. */
    public static Standalone standalone(byte[] classFile, FrameId frame) {
        Code code = Code.read(classFile, frame.method(), frame.descriptor());
        boolean callsSuper = code.instructions.stream()
                .anyMatch(each ->
                        each.getOpcode() == Opcodes.INVOKESPECIAL && !((MethodInsnNode) each).name.equals("<init>"));
        Obstacle.require(!callsSuper && !code.has(Opcodes.ACC_SYNCHRONIZED), "MPI is called from within " + frame);
        ResumedMethod resumed = ResumedMethod.overload(code, frame.site(), 0);
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(Opcodes.V17, Opcodes.ACC_SUPER, code.owner + "$Resumed", null, "java/lang/Object", null);
        resumed.method.accept(writer);
        return new Standalone(writer.toByteArray(), of(frame, resumed));
    }

    static ResumedCopy of(FrameId frame, ResumedMethod written) {
        return new ResumedCopy(frame, written.method.name, written.method.desc, written.sitesByOffset());
    }

    /** The frame that this copy stands for while it makes the call at this offset. */
    public FrameId frameAt(int offset) {
        Integer site = sites.get(offset);
        Obstacle.require(site != null, "MPI is called through a method handle, in " + original);
        return new FrameId(
                original.owner(), original.method(), original.descriptor(), requireNonNull(site), original.checksum());
    }
}
