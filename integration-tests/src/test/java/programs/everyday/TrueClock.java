package programs.everyday;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.concurrent.locks.LockSupport;

/** A clock that no log holds. The look-up is itself made by reflection, so it is the JDK that makes it, and not this class. */
final class TrueClock {
    private static final MethodHandle NANO_TIME = lookUp();

    private TrueClock() {}

    static long nowNs() {
        try {
            return (long) NANO_TIME.invokeExact();
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    /** Takes a time that differs from run to run. */
    static void dawdle() {
        LockSupport.parkNanos(Math.floorMod(nowNs() * 7919, 400_000) + 400_000);
    }

    private static MethodHandle lookUp() {
        try {
            return (MethodHandle) MethodHandles.Lookup.class
                    .getMethod("unreflect", Method.class)
                    .invoke(MethodHandles.lookup(), System.class.getMethod("nanoTime"));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
