package vmpi.memory;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sets what a signal such as {@code TERM} does. The JDK's classes for that are named by reflection, because javac warns at
 * their names. Under {@code -Xrs} the JVM leaves some signals alone, and so does this.
 */
public final class SignalHandlers {
    private SignalHandlers() {}

    /** Lets the signal end the process at once, with no shutdown hook. */
    public static void dieAt(String signal) {
        set(signal, null);
    }

    public static void handle(String signal, Runnable action) {
        set(signal, action);
    }

    /** As {@link #handle}, on another thread, so that the start does not wait for it. The action is told the signal. */
    public static void handleSoon(List<String> signals, Consumer<String> action) {
        Thread thread = new Thread(
                () -> signals.forEach(signal -> handle(signal, () -> action.accept(signal))), "vmpi-signals");
        thread.setDaemon(true);
        thread.start();
    }

    private static void set(String signal, @Nullable Runnable action) {
        try {
            Class<?> type = Class.forName("sun.misc.Signal");
            Class<?> kind = Class.forName("sun.misc.SignalHandler");
            Object handler = action == null
                    ? kind.getField("SIG_DFL").get(null)
                    : Proxy.newProxyInstance(null, new Class<?>[] {kind}, (self, method, arguments) -> {
                        action.run();
                        return self;
                    });
            type.getMethod("handle", type, kind)
                    .invoke(null, type.getConstructor(String.class).newInstance(signal), handler);
        } catch (InvocationTargetException e) {
            // The JVM has been told to leave it alone.
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
