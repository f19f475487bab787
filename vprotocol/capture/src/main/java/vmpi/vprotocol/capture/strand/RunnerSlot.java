package vmpi.vprotocol.capture.strand;

import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import vmpi.memory.JdkAccess;

/**
 * The place in a thread's table of thread-locals where its {@link Runner} usually is. {@code ThreadLocal.get} reads a weak
 * reference, which the compiler never moves out of a loop. That would be most of the cost of a random number.
 */
final class RunnerSlot {
    static {
        JdkAccess.open();
    }

    private static final long MAP = UnsafeApi.objectFieldOffset(Thread.class, "inheritableThreadLocals");
    private static final long TABLE = offset("java.lang.ThreadLocal$ThreadLocalMap", "table");
    private static final long VALUE = offset("java.lang.ThreadLocal$ThreadLocalMap$Entry", "value");

    private RunnerSlot() {}

    static int hashOf(ThreadLocal<Runner> key) {
        return UnsafeApi.getInt(key, UnsafeApi.objectFieldOffset(ThreadLocal.class, "threadLocalHashCode"));
    }

    /** The calling thread's runner under any key with this hash; null if it has none, or another value is in its place. */
    static @Nullable Runner peek(int hash) {
        Object map = UnsafeApi.getReference(Thread.currentThread(), MAP);
        if (map == null || !(UnsafeApi.getReference(map, TABLE) instanceof Object[] table)) {
            return null;
        }
        Object entry = table[hash & (table.length - 1)];
        return entry != null && UnsafeApi.getReference(entry, VALUE) instanceof Runner runner ? runner : null;
    }

    private static long offset(String type, String field) {
        try {
            return UnsafeApi.objectFieldOffset(Class.forName(type), field);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }
}
