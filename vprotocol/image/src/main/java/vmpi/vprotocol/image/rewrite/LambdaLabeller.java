package vmpi.vprotocol.image.rewrite;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import vmpi.vprotocol.capture.rewrite.Mentions;
import vmpi.vprotocol.image.hooks.LambdaSites;

/**
 * Has {@link LambdaSites} link the lambdas of a class. A label comes from what the lambda calls and captures, and not from its
 * place. So if the class is changed, a restored lambda is not taken for another.
 */
final class LambdaLabeller extends ClassVisitor {
    static final String JDKS_FACTORY = "java/lang/invoke/LambdaMetafactory";

    private static final String HOOKS = Type.getInternalName(LambdaSites.class);

    private final Set<Integer> numbers = new HashSet<>();

    private final String className;

    private LambdaLabeller(ClassVisitor next, String className) {
        super(Opcodes.ASM9, next);
        this.className = className;
    }

    /** Returns the same array if the class has no lambda. */
    static byte[] label(byte[] classFile) {
        ClassReader reader = new ClassReader(classFile);
        if (!Mentions.classesIn(reader).contains(JDKS_FACTORY)) {
            return classFile;
        }
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(new LambdaLabeller(writer, reader.getClassName().replace('/', '.')), 0);
        return writer.toByteArray();
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, @Nullable String signature, String @Nullable [] thrown) {
        return new MethodVisitor(api, super.visitMethod(access, name, descriptor, signature, thrown)) {
            @Override
            public void visitInvokeDynamicInsn(String method, String factory, Handle bootstrap, Object... arguments) {
                if (!bootstrap.getOwner().equals(JDKS_FACTORY)) {
                    super.visitInvokeDynamicInsn(method, factory, bootstrap, arguments);
                    return;
                }
                int number = (factory + Arrays.toString(arguments)).hashCode();
                while (!numbers.add(number)) {
                    number++;
                }
                Handle hook = new Handle(bootstrap.getTag(), HOOKS, bootstrap.getName(), bootstrap.getDesc(), false);
                String label = method + LambdaSites.SEPARATOR + number;
                LambdaExpressions.add(className, label, factory, arguments);
                super.visitInvokeDynamicInsn(label, factory, hook, arguments);
            }
        };
    }
}
