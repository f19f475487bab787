package vmpi.vprotocol.image.rewrite;

import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.invoke.CallSite;
import java.lang.invoke.LambdaConversionException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import vmpi.vprotocol.image.hooks.LambdaSites;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Mismatch;

/** What the class files say of each labelled lambda, so that a restore can link it just as the JVM would. */
public final class LambdaExpressions {
    /** Only {@code altMetafactory} takes more arguments than these. */
    private static final int USUAL_ARGUMENTS = 3;

    private record Expression(String factory, List<Object> arguments) {}

    /** By the name of the class, followed by the label. */
    private static final Map<String, Expression> ALL = new ConcurrentHashMap<>();

    private LambdaExpressions() {}

    /** Throws {@link Mismatch} if the class has no such expression. */
    public static CallSite link(Class<?> host, String label) {
        Expression expression = ALL.get(keyOf(host.getName(), label));
        if (expression == null) {
            throw new Mismatch("it holds a lambda that " + host.getName() + " no longer has");
        }
        MethodHandles.Lookup lookup = Jvm.lookupIn(host);
        try {
            MethodType factory = MethodType.fromMethodDescriptorString(expression.factory(), host.getClassLoader());
            Object[] arguments = expression.arguments().toArray();
            for (int i = 0; i < arguments.length; i++) {
                arguments[i] = resolve(arguments[i], lookup);
            }
            return arguments.length > USUAL_ARGUMENTS
                    ? LambdaSites.altMetafactory(lookup, label, factory, arguments)
                    : LambdaSites.metafactory(
                            lookup, label, factory, (MethodType) arguments[0], (MethodHandle) arguments[1], (MethodType)
                                    arguments[2]);
        } catch (ReflectiveOperationException | LambdaConversionException | TypeNotPresentException e) {
            throw new Mismatch("a lambda of " + host.getName() + " cannot be made anew (" + e + ")");
        }
    }

    /** The arguments are ASM's constants. */
    static void add(String className, String label, String factory, Object[] arguments) {
        ALL.put(keyOf(className, label), new Expression(factory, List.of(arguments)));
    }

    private static String keyOf(String className, String label) {
        return className + LambdaSites.SEPARATOR + label;
    }

    private static Object resolve(Object constant, MethodHandles.Lookup lookup) throws ReflectiveOperationException {
        if (constant instanceof Handle handle) {
            return MethodHandleDesc.of(
                            DirectMethodHandleDesc.Kind.valueOf(handle.getTag(), handle.isInterface()),
                            ClassDesc.ofDescriptor(
                                    Type.getObjectType(handle.getOwner()).getDescriptor()),
                            handle.getName(),
                            handle.getDesc())
                    .resolveConstantDesc(lookup);
        } else if (constant instanceof Type type) {
            return type.getSort() == Type.METHOD
                    ? MethodType.fromMethodDescriptorString(
                            type.getDescriptor(), lookup.lookupClass().getClassLoader())
                    : Jvm.type(type.getClassName());
        }
        return constant;
    }
}
