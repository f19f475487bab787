package vmpi.vprotocol.image.rewrite;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import vmpi.vprotocol.capture.hooks.FailedInitializers;
import vmpi.vprotocol.image.jvm.Mismatch;

/** Readies one class for a restore. Its initialiser has run before, and now does nothing, or fails if it did then; its saved frames get their copies. */
final class RestoredClass extends ClassVisitor {
    final List<ResumedCopy> copies = new ArrayList<>();

    private final byte[] classFile;
    private final List<FrameId> frames;
    private final @Nullable FrameId main;
    private final boolean hasFailed;
    private final Map<ResumedMethod, FrameId> written = new LinkedHashMap<>();

    /** @param main the outermost frame, if it is in this class; {@code frames} are its others */
    RestoredClass(byte[] classFile, List<FrameId> frames, @Nullable FrameId main, boolean hasFailed) {
        super(Opcodes.ASM9);
        this.hasFailed = hasFailed;
        this.classFile = classFile;
        this.frames = frames;
        this.main = main;
    }

    byte[] rewrite() {
        ClassReader reader = new ClassReader(classFile);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        cv = writer;
        reader.accept(this, 0);
        written.forEach((method, frame) -> copies.add(ResumedCopy.of(frame, method)));
        return writer.toByteArray();
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
            int access, String name, String descriptor, String signature, String[] thrown) {
        if (main != null && name.equals(main.method()) && descriptor.equals(main.descriptor())) {
            write(main, ResumedMethod.main(codeOf(main), main.site()));
            return null;
        }
        MethodVisitor method = super.visitMethod(access, name, descriptor, signature, thrown);
        if (!name.equals("<clinit>")) {
            return method;
        }
        method.visitCode();
        if (hasFailed) {
            method.visitMethodInsn(
                    Opcodes.INVOKESTATIC, Type.getInternalName(FailedInitializers.class), "failAgain", "()V", false);
        }
        method.visitInsn(Opcodes.RETURN);
        method.visitMaxs(0, 0);
        method.visitEnd();
        return null;
    }

    @Override
    public void visitEnd() {
        for (int index = 0; index < frames.size(); index++) {
            FrameId frame = frames.get(index);
            write(frame, ResumedMethod.overload(codeOf(frame), frame.site(), index));
        }
        super.visitEnd();
    }

    private Code codeOf(FrameId frame) {
        if (frame.checksum() != FrameId.checksumOf(classFile)) {
            throw new Mismatch("it was in " + frame + ", whose class has changed");
        }
        return Code.read(classFile, frame.method(), frame.descriptor());
    }

    private void write(FrameId frame, ResumedMethod resumed) {
        resumed.method.accept(cv);
        written.put(resumed, frame);
    }
}
