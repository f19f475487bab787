package vmpi.vprotocol.capture.rewrite;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Writes a class with a stand-in for each captured method or constructor that the program reaches by reflection. */
final class StandIns implements Function<Executable, Optional<Method>> {
    private static final String METHOD = "call";

    private final Map<Executable, Optional<Method>> known = new ConcurrentHashMap<>();
    private int written;

    @Override
    public Optional<Method> apply(Executable original) {
        Optional<Method> standIn = known.get(original);
        return standIn != null ? standIn : add(original);
    }

    private synchronized Optional<Method> add(Executable original) {
        Handle target = handleOf(original);
        Replacement replacement = Redirects.ofReflected(Invocation.of(target));
        Optional<Method> standIn = replacement == null ? Optional.empty() : Optional.of(define(target, replacement));
        known.put(original, standIn);
        return standIn;
    }

    private Method define(Handle target, Replacement replacement) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        String name = Type.getInternalName(StandIns.class) + "$Number" + written++;
        writer.visit(Opcodes.V17, Opcodes.ACC_PUBLIC | Opcodes.ACC_SYNTHETIC, name, null, "java/lang/Object", null);
        Bridge bridge = new Bridge(METHOD, target, "L" + target.getOwner() + ";");
        bridge.write(
                writer.visitMethod(Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC, METHOD, bridge.descriptor(), null, null),
                replacement);
        try {
            return MethodHandles.lookup().defineClass(writer.toByteArray()).getDeclaredMethods()[0];
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Handle handleOf(Executable original) {
        Class<?> type = original.getDeclaringClass();
        String owner = Type.getInternalName(type);
        if (!(original instanceof Method method)) {
            String descriptor = Type.getConstructorDescriptor((Constructor<?>) original);
            return new Handle(Opcodes.H_NEWINVOKESPECIAL, owner, "<init>", descriptor, false);
        }
        int ofInstance = type.isInterface() ? Opcodes.H_INVOKEINTERFACE : Opcodes.H_INVOKEVIRTUAL;
        int tag = Modifier.isStatic(method.getModifiers()) ? Opcodes.H_INVOKESTATIC : ofInstance;
        return new Handle(tag, owner, method.getName(), Type.getMethodDescriptor(method), type.isInterface());
    }
}
