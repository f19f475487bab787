package vmpi.vprotocol.image.heap;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.CallSite;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.capture.hooks.Headers;
import vmpi.vprotocol.image.hooks.LambdaSites;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.rewrite.LambdaExpressions;

/** Ties a saved lambda to the expression that made it, which after a restore goes on giving the same class and object. */
final class LambdaIdentities {
    /** The JDK's static methods that give the same lambda each time. */
    private static final Set<String> GETTERS = Set.of("identity", "comparingByKey", "comparingByValue");

    private LambdaIdentities() {}

    /** The lambdas that capture nothing, and have been asked for their hashes. */
    static List<Object> withHashes() {
        List<Object> sole = new ArrayList<>(List.of(Function.identity()));
        for (CallSite site : LambdaSites.all()) {
            if (site.type().parameterCount() == 0) {
                sole.add(sampleOf(site));
            }
        }
        List<Object> hashed = new ArrayList<>();
        for (Object lambda : sole) {
            if (Headers.peek(lambda) != Headers.NO_HASH) {
                hashed.add(lambda);
            }
        }
        return hashed;
    }

    /** Its label in {@link LambdaSites}, or one of the {@link #GETTERS}. It is empty for the JDK's other lambdas. */
    static String labelOf(Class<?> lambda, Class<?> host, List<Class<?>> captured) {
        if (host == Map.Entry.class || host.getPackageName().equals("java.util.function")) {
            for (Method method : host.getDeclaredMethods()) {
                if (GETTERS.contains(method.getName())
                        && method.getParameterCount() == 0
                        && lambda.isInstance(Jvm.call(host, null, method.getName()))) {
                    return method.getName();
                }
            }
        }
        for (Map.Entry<String, CallSite> site : LambdaSites.in(host).entrySet()) {
            MethodType factory = site.getValue().type();
            if (factory.returnType().isAssignableFrom(lambda)
                    && factory.parameterList().equals(captured)
                    && lambda.isInstance(sampleOf(site.getValue()))) {
                return site.getKey();
            }
        }
        return "";
    }

    /** One of the objects of the expression with this label. */
    static Object sampleOf(Class<?> host, String label) {
        return GETTERS.contains(label)
                ? requireNonNull(Jvm.call(host, null, label))
                : sampleOf(LambdaExpressions.link(host, label));
    }

    static Object sampleOf(CallSite site) {
        Object[] zeros = new Object[site.type().parameterCount()];
        Arrays.setAll(zeros, index -> zero(site.type().parameterType(index)));
        try {
            return site.getTarget().invokeWithArguments(zeros);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    private static @Nullable Object zero(Class<?> type) {
        return Array.get(Array.newInstance(type, 1), 0);
    }
}
