package vmpi.vprotocol.capture.hooks;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.agrona.UnsafeApi;

/**
 * The JDK's tables that hold classes from before those were hashed by name. They are filled again, so that their entries can
 * still be found. Its other such tables are caches, and {@code MethodType} goes on using the JVM's hashes.
 */
public final class ClassTables {
    private static final String[][] TABLES = {
        {"java.lang.ClassLoader$ParallelLoaders", "loaderTypes"},
        {"java.lang.StackStreamFactory", "stackWalkImplClasses"},
        {"java.lang.runtime.ObjectMethods", "primitiveEquals"},
        {"java.lang.runtime.ObjectMethods", "primitiveHashers"},
        {"java.lang.runtime.ObjectMethods", "primitiveToString"},
        {"jdk.internal.reflect.Reflection", "fieldFilterMap"},
        {"jdk.internal.reflect.Reflection", "methodFilterMap"}
    };

    private ClassTables() {}

    /** Comes right after {@code Object.hashCode} has been changed. */
    public static void refill() {
        for (String[] table : TABLES) {
            Class<?> owner = typeOf(table[0]);
            if (!UnsafeApi.shouldBeInitialized(owner)) {
                // Reflection hides some of these fields.
                long offset = UnsafeApi.objectFieldOffset(owner, table[1]);
                UnsafeApi.putReference(owner, offset, copyOf(UnsafeApi.getReference(owner, offset)));
            }
        }
    }

    /** A set must not keep a program's class loader alive. */
    private static Object copyOf(Object table) {
        if (table instanceof Map<?, ?> map) {
            return new HashMap<>(map);
        }
        Set<Object> copy = Collections.newSetFromMap(new WeakHashMap<>());
        copy.addAll((Set<?>) table);
        return copy;
    }

    private static Class<?> typeOf(String name) {
        try {
            return Class.forName(name, false, null);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException("vmpi runs on Java 17 to 25, and this is " + Runtime.version(), e);
        }
    }
}
