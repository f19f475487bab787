package vmpi.control;

import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import vmpi.memory.JdkAccess;

/** Finds the virtual threads, which {@link Thread#getAllStackTraces} leaves out and no public method lists. */
public final class VirtualThreads {
    private static final String PACKAGE = "jdk.internal.vm";
    private static final int FIRST_VERSION = 21;

    private VirtualThreads() {}

    public static Map<Thread, StackTraceElement[]> stackTraces() {
        Map<Thread, StackTraceElement[]> stacks = new HashMap<>();
        if (Runtime.version().feature() >= FIRST_VERSION) {
            try {
                Class<?> containers = Class.forName(PACKAGE + ".ThreadContainers");
                JdkAccess.openPackageOf(containers);
                collect(containers.getMethod("root").invoke(null), stacks);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("vmpi runs on Java 17 to 25, and this is " + Runtime.version(), e);
            }
        }
        return stacks;
    }

    public static boolean isVirtual(Thread thread) {
        return thread.getClass().getName().equals("java.lang.VirtualThread");
    }

    private static void collect(Object container, Map<Thread, StackTraceElement[]> stacks)
            throws ReflectiveOperationException {
        for (Object member : list(container, "threads")) {
            if (member instanceof Thread thread && isVirtual(thread)) {
                stacks.put(thread, thread.getStackTrace());
            }
        }
        for (Object child : list(container, "children")) {
            collect(child, stacks);
        }
    }

    private static Object[] list(Object container, String method) throws ReflectiveOperationException {
        Method members = Class.forName(PACKAGE + ".ThreadContainer").getMethod(method);
        return ((Stream<?>) members.invoke(container)).toArray();
    }
}
