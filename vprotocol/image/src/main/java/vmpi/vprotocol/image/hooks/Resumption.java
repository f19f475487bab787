package vmpi.vprotocol.image.hooks;

import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;
import vmpi.vprotocol.image.jvm.Jvm;

/**
 * Rebuilds a stack, outermost frame first. Each resumed method takes its variables from here, and then calls {@link #next}
 * in place of the call that it was in. One thread at a time uses it.
 */
public final class Resumption {
    /**
     * One frame's variables and operands, by slot.
     *
     * @param callee enters the next frame; for the innermost it does nothing
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Step(@Nullable Object[] references, long[] bits, MethodHandle callee) {}

    private static final Deque<Step> STEPS = new ArrayDeque<>();
    private static @Nullable Supplier<List<Step>> pending;

    private static @Nullable Runnable ending;

    private Resumption() {}

    /** Runs {@code action} once, when the innermost frame is back at its call. */
    public static void atEnd(Runnable action) {
        ending = action;
    }

    /** Has the next {@link #begin} take its steps from {@code restore}. */
    public static void arrange(Supplier<List<Step>> restore) {
        pending = restore;
    }

    /** Comes at the start of {@code main}. Returns whether that is to be resumed. */
    public static boolean begin() {
        Supplier<List<Step>> restore = pending;
        if (restore == null) {
            return false;
        }
        pending = null;
        STEPS.addAll(restore.get());
        return true;
    }

    /** Whether some frame has yet to get back to its call. */
    public static boolean isUnderWay() {
        return !STEPS.isEmpty();
    }

    public static @Nullable Object reference(int slot) {
        return STEPS.element().references()[slot];
    }

    public static long bits(int slot) {
        return STEPS.element().bits()[slot];
    }

    public static MethodHandle next() {
        MethodHandle callee = STEPS.remove().callee();
        Runnable action = ending;
        if (STEPS.isEmpty() && action != null) {
            ending = null;
            action.run();
        }
        return callee;
    }

    /** A resumed constructor is an ordinary method, and so may not store to a final field itself. */
    public static void setField(Object object, @Nullable Object value, Class<?> owner, String name) {
        Field field = Jvm.field(owner, name);
        long offset = UnsafeApi.objectFieldOffset(field);
        if (field.getType().isPrimitive()) {
            Object one = Array.newInstance(field.getType(), 1);
            Array.set(one, 0, value);
            storePrimitive(object, offset, Region.of(one));
        } else {
            UnsafeApi.putReference(object, offset, value);
        }
    }

    private static void storePrimitive(Object object, long offset, Region value) {
        for (int i = 0; i < value.length(); i++) {
            UnsafeApi.putByte(object, offset + i, UnsafeApi.getByte(value.base(), value.offset() + i));
        }
    }
}
