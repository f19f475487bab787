package vmpi.memory;

import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import vmpi.error.ErrorClass;

/** Where the elements of a primitive array lie. */
final class PrimitiveArrays {
    /** On some JVMs, elements of eight bytes start later than narrower ones. */
    private static final long NARROW_OFFSET = UnsafeApi.arrayBaseOffset(byte[].class);

    private static final long WIDE_OFFSET = UnsafeApi.arrayBaseOffset(long[].class);

    private PrimitiveArrays() {}

    static long firstOffset(@Nullable Object array) {
        return NARROW_OFFSET != WIDE_OFFSET && (array instanceof double[] || array instanceof long[])
                ? WIDE_OFFSET
                : NARROW_OFFSET;
    }

    /** Refuses anything but a primitive array. */
    static long bytes(@Nullable Object buffer) {
        if (buffer instanceof byte[] array) {
            return array.length;
        } else if (buffer instanceof double[] array) {
            return (long) array.length * Double.BYTES;
        } else if (buffer instanceof int[] array) {
            return (long) array.length * Integer.BYTES;
        } else if (buffer instanceof long[] array) {
            return (long) array.length * Long.BYTES;
        } else if (buffer instanceof float[] array) {
            return (long) array.length * Float.BYTES;
        } else if (buffer instanceof char[] array) {
            return (long) array.length * Character.BYTES;
        } else if (buffer instanceof short[] array) {
            return (long) array.length * Short.BYTES;
        } else if (buffer instanceof boolean[] array) {
            return array.length;
        }
        String found = buffer == null ? "null" : "a " + buffer.getClass().getSimpleName();
        throw ErrorClass.BUFFER.error("a buffer must be a primitive array or an NIO buffer, and this is " + found);
    }
}
