package vmpi.vprotocol.capture.hooks;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Captures the clocks and generators that are called by reflection or through a method handle. The program still makes
 * the call, since the JDK checks who does, but it calls a <em>stand-in</em>: a static method that makes the same call
 * from rewritten code, and takes the receiver, if any, as its first parameter.
 */
public final class Reflected {
    /** The start of the names of the methods that the rewriter adds to the program's classes. */
    public static final String BRIDGE = "vmpi$bridge$";

    private static volatile @Nullable Function<Executable, Optional<Method>> standIns;

    private Reflected() {}

    /** Comes before any class that calls these hooks is defined. */
    public static void use(Function<Executable, Optional<Method>> finder) {
        standIns = finder;
    }

    /** Gives the method on which to call {@code invoke}. */
    public static @Nullable Method method(@Nullable Method original) {
        return original == null ? null : standIn(original).orElse(original);
    }

    /** Gives the arguments for that method. */
    public static @Nullable Object @Nullable [] arguments(
            @Nullable Object @Nullable [] given, @Nullable Method original, @Nullable Object receiver) {
        if (original == null
                || Modifier.isStatic(original.getModifiers())
                || standIn(original).isEmpty()) {
            return given;
        }
        @Nullable Object[] all = new Object[given == null ? 1 : given.length + 1];
        all[0] = requireNonNull(receiver);
        if (given != null) {
            System.arraycopy(given, 0, all, 1, given.length);
        }
        return all;
    }

    /** Follows {@code Constructor.newInstance}, and gives the object to use in place of the one that it has made. */
    public static Object made(Constructor<?> constructor, @Nullable Object @Nullable [] arguments, Object own)
            throws ReflectiveOperationException {
        Optional<Method> standIn = standIn(constructor);
        return standIn.isEmpty() ? own : standIn.get().invoke(null, arguments);
    }

    /** Follows {@code Class.newInstance}. */
    public static Object made(Object own) throws ReflectiveOperationException {
        return own.getClass().getClassLoader() == null ? made(own.getClass().getDeclaredConstructor(), null, own) : own;
    }

    /** Follows each look-up of a method or a constructor. */
    public static MethodHandle found(MethodHandle own) throws IllegalAccessException {
        Executable original;
        try {
            original = MethodHandles.reflectAs(Executable.class, own);
        } catch (IllegalArgumentException notAPlainMethod) {
            return own;
        }
        Optional<Method> standIn = standIn(original);
        return standIn.isEmpty()
                ? own
                : MethodHandles.publicLookup().unreflect(standIn.get()).asType(own.type());
    }

    /** The JVM lists a class's methods by where their names happen to lie in its memory. This sorts them by name, and leaves out vmpi's. */
    public static Method[] listed(Method[] own) {
        return Arrays.stream(own)
                .filter(method -> !method.getName().startsWith(BRIDGE) && !resumesAFrame(method))
                .sorted(Comparator.comparing(Method::getName))
                .toArray(Method[]::new);
    }

    /** A restore adds such an overload of each method that was running. Its first parameter is one of vmpi's classes. */
    private static boolean resumesAFrame(Method method) {
        return method.isSynthetic()
                && method.getParameterCount() > 0
                && method.getParameterTypes()[0].getName().startsWith("vmpi.vprotocol.");
    }

    private static Optional<Method> standIn(Executable original) {
        return original.getDeclaringClass().getClassLoader() == null
                ? requireNonNull(standIns).apply(original)
                : Optional.empty();
    }
}
