package vmpi.memory;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/** The memory behind any NIO buffer, views and read-only buffers included, which the public API does not show. */
public final class NioBuffers {
    private static final MethodHandle BASE;
    private static final long ADDRESS;
    private static final long CAPACITY;

    private static final long NO_PARENT = -1;

    /** For each class of buffer, the offset of the field in which a view holds the buffer that it was made from. */
    private static final ClassValue<Long> PARENTS = new ClassValue<>() {
        @Override
        protected Long computeValue(Class<?> type) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals("att") || field.getName().equals("bb")) {
                    return UnsafeApi.objectFieldOffset(field);
                }
            }
            return type == Buffer.class ? NO_PARENT : get(type.getSuperclass());
        }
    };

    static {
        JdkAccess.open();
        try {
            BASE = MethodHandles.privateLookupIn(Buffer.class, MethodHandles.lookup())
                    .findVirtual(Buffer.class, "base", MethodType.methodType(Object.class));
            ADDRESS = UnsafeApi.objectFieldOffset(Buffer.class.getDeclaredField("address"));
            CAPACITY = UnsafeApi.objectFieldOffset(Buffer.class.getDeclaredField("capacity"));
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    private NioBuffers() {}

    /** A direct buffer that owns no memory, for {@link #point}. */
    public static ByteBuffer window() {
        return ByteBuffer.allocateDirect(0).duplicate();
    }

    /** Makes a {@link #window} show other memory off the heap, unchecked, so that a channel can use that with no copy. */
    public static void point(ByteBuffer window, long address, int length) {
        UnsafeApi.putLong(window, ADDRESS, address);
        UnsafeApi.putInt(window, CAPACITY, length);
        window.clear();
    }

    /** The array that holds the buffer's data, or null if there is none. */
    static @Nullable Object base(Buffer buffer) {
        try {
            return (Object) BASE.invokeExact(buffer);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    /** The address of index 0: native, or an offset into {@link #base}. */
    static long address(Buffer buffer) {
        return UnsafeApi.getLong(buffer, ADDRESS);
    }

    /** The direct buffer that has allocated the memory which this one shows. */
    static Buffer root(Buffer direct) {
        Buffer root = direct;
        for (long parent;
                (parent = PARENTS.get(root.getClass())) != NO_PARENT
                        && UnsafeApi.getReference(root, parent) instanceof Buffer viewed; ) {
            root = viewed;
        }
        return root;
    }

    static int elementBytes(Buffer buffer) {
        if (buffer instanceof ByteBuffer) {
            return Byte.BYTES;
        }
        if (buffer instanceof DoubleBuffer || buffer instanceof LongBuffer) {
            return Long.BYTES;
        }
        return buffer instanceof CharBuffer || buffer instanceof ShortBuffer ? Short.BYTES : Integer.BYTES;
    }
}
