package vmpi.vprotocol.capture.jdk;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One method of the JDK whose calls are hooked. Its arguments are counted with the receiver, if it has one.
 *
 * <p>A method on paths has a letter for each argument: {@code p} the address of a path, {@code s} a path as a string or
 * a {@code File}, {@code d} the folder that the next path starts from, {@code h} an open file, {@code k} a number and
 * {@code t} the address of a text that are part of the question, {@code o} an object that is filled, {@code m} memory
 * that is filled, and {@code -} anything else.
 */
public final class HookSite {
    final FileOperation operation;
    final String arguments;

    /** A hash of the method's name and return type, which is the same on every JDK. */
    final int caller;

    private final int index;
    private final Method method;
    private final boolean isStatic;

    HookSite(int index, Method method, FileOperation operation, String arguments) {
        this.index = index;
        this.method = method;
        this.operation = operation;
        this.arguments = arguments;
        this.isStatic = Modifier.isStatic(method.getModifiers());
        this.caller = (HookSites.plainName(method) + method.getReturnType().getName()).hashCode() & 0xFFFFFF;
    }

    /** What {@link FileHooks#call} is given for it. */
    public int index() {
        return index;
    }

    public Method method() {
        return method;
    }

    /** Whether the hook is wanted only if {@link FileHooks#tracks} the first argument. */
    public boolean isGuarded() {
        return operation.isOnOpenFile();
    }

    /** Whether the method is given a body that calls {@link FileHooks#callInstead}. Otherwise its calls are hooked. */
    public boolean isReplaced() {
        return Modifier.isNative(method.getModifiers()) && Modifier.isPublic(method.getModifiers());
    }

    /** Calls the method itself. */
    @Nullable
    Object invoke(@Nullable Object... values) throws Exception {
        try {
            method.setAccessible(true);
            return isStatic
                    ? method.invoke(null, values)
                    : method.invoke(values[0], Arrays.copyOfRange(values, 1, values.length));
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Exception thrown) {
                throw thrown;
            }
            throw (Error) requireNonNull(e.getCause());
        }
    }

    /** A number, boxed as the method returns it. */
    @Nullable
    Object result(long value) {
        Class<?> type = method.getReturnType();
        if (type == int.class) {
            return (int) value;
        }
        return type == long.class ? (Object) value : null;
    }

    StackTraceElement frame() {
        return new StackTraceElement(
                null, "java.base", null, method.getDeclaringClass().getName(), method.getName(), null, -2);
    }
}
