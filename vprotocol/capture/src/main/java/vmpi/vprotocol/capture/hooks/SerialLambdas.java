package vmpi.vprotocol.capture.hooks;

import java.lang.invoke.SerializedLambda;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.agrona.UnsafeApi;

/**
 * Keeps bridges out of serialised method references. The form that is written names the JDK's method, as it does with no
 * protection, and that is also what the class expects when it reads one back.
 */
public final class SerialLambdas {
    /** What a reference stands for, in the terms of {@link SerializedLambda}. */
    public record Target(int kind, String owner, String name, String descriptor) {}

    private static final Map<String, Target> BY_BRIDGE = new ConcurrentHashMap<>();

    private SerialLambdas() {}

    public static void addBridge(String className, String bridge, Target target) {
        BY_BRIDGE.put(className + "." + bridge, target);
    }

    /** Ends the constructor of {@link SerializedLambda}. */
    public static void made(Object object) throws NoSuchFieldException {
        SerializedLambda lambda = (SerializedLambda) object;
        Target target = BY_BRIDGE.get(lambda.getImplClass() + "." + lambda.getImplMethodName());
        if (target != null) {
            UnsafeApi.putInt(lambda, offsetOf("implMethodKind"), target.kind());
            UnsafeApi.putReference(lambda, offsetOf("implClass"), target.owner().intern());
            UnsafeApi.putReference(
                    lambda, offsetOf("implMethodName"), target.name().intern());
            UnsafeApi.putReference(
                    lambda, offsetOf("implMethodSignature"), target.descriptor().intern());
        }
    }

    private static long offsetOf(String field) throws NoSuchFieldException {
        return UnsafeApi.objectFieldOffset(SerializedLambda.class.getDeclaredField(field));
    }
}
