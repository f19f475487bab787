package vmpi.memory;

import java.nio.Buffer;
import java.util.Objects;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import vmpi.error.ErrorClass;

/**
 * A reusable view of a message's bytes, wherever they lie: in a primitive array, an NIO buffer or mapped memory, in one
 * run or spread by a {@link Layout}. Every access is checked against the view's length. Whoever is handed a region
 * and needs it after the call {@linkplain #wrap(Region) copies the view}, not the bytes.
 */
public final class Region {
    static {
        JdkAccess.open();
    }

    private static final long BYTE_BASE = UnsafeApi.arrayBaseOffset(byte[].class);
    private static final long BOOLEAN_BASE = UnsafeApi.arrayBaseOffset(boolean[].class);
    private static final long CHAR_BASE = UnsafeApi.arrayBaseOffset(char[].class);
    private static final long SHORT_BASE = UnsafeApi.arrayBaseOffset(short[].class);
    private static final long INT_BASE = UnsafeApi.arrayBaseOffset(int[].class);
    private static final long LONG_BASE = UnsafeApi.arrayBaseOffset(long[].class);
    private static final long FLOAT_BASE = UnsafeApi.arrayBaseOffset(float[].class);
    private static final long DOUBLE_BASE = UnsafeApi.arrayBaseOffset(double[].class);

    /** Keeps a direct buffer's memory from being freed while this points into it. */
    @SuppressWarnings("UnusedVariable")
    private @Nullable Object owner;

    private @Nullable Object base;
    private long offset;
    private long length;
    private @Nullable Layout layout;
    private Element element = Element.BYTE;
    private boolean readOnly;

    /** A new view of all of a primitive array or NIO buffer. */
    public static Region of(Object buffer) {
        return new Region().wrapBuffer(buffer);
    }

    /** Views the whole capacity of a primitive array or NIO buffer, as bytes. Position and limit play no part. */
    public Region wrapBuffer(@Nullable Object buffer) {
        if (buffer instanceof Buffer nio) {
            return wrapNio(nio);
        } else if (buffer instanceof byte[] array) {
            return wrapAddress(array, BYTE_BASE, array.length);
        } else if (buffer instanceof double[] array) {
            return wrapAddress(array, DOUBLE_BASE, (long) array.length * Double.BYTES);
        } else if (buffer instanceof int[] array) {
            return wrapAddress(array, INT_BASE, (long) array.length * Integer.BYTES);
        } else if (buffer instanceof long[] array) {
            return wrapAddress(array, LONG_BASE, (long) array.length * Long.BYTES);
        } else if (buffer instanceof float[] array) {
            return wrapAddress(array, FLOAT_BASE, (long) array.length * Float.BYTES);
        } else if (buffer instanceof char[] array) {
            return wrapAddress(array, CHAR_BASE, (long) array.length * Character.BYTES);
        } else if (buffer instanceof short[] array) {
            return wrapAddress(array, SHORT_BASE, (long) array.length * Short.BYTES);
        } else if (buffer instanceof boolean[] array) {
            return wrapAddress(array, BOOLEAN_BASE, array.length);
        }
        throw notABuffer(buffer);
    }

    /** Views raw memory, for whose bounds and lifetime the caller answers. */
    public Region wrapAddress(@Nullable Object base, long offset, long length) {
        this.owner = null;
        this.base = base;
        this.offset = offset;
        this.length = length;
        this.layout = null;
        this.element = Element.BYTE;
        this.readOnly = false;
        return this;
    }

    /** Views what {@code other} views. */
    public Region wrap(Region other) {
        owner = other.owner;
        base = other.base;
        offset = other.offset;
        length = other.length;
        layout = other.layout;
        element = other.element;
        readOnly = other.readOnly;
        return this;
    }

    /** Views nothing, and lets go of the buffer. */
    public Region clear() {
        return wrapAddress(null, 0, 0);
    }

    /** Shrinks a contiguous view to {@code length} bytes, starting {@code from} bytes into it. */
    public Region narrow(long from, long length) {
        requireContiguous();
        Objects.checkFromIndexSize(from, length, this.length);
        this.offset += from;
        this.length = length;
        return this;
    }

    /**
     * Turns a contiguous view into the first {@code packedLength} bytes that {@code layout} picks, with its origin
     * {@code origin} bytes into the view. The caller has checked that all of them lie within the view.
     */
    public Region spread(Layout layout, long origin, long packedLength) {
        requireContiguous();
        this.layout = layout;
        this.offset += origin;
        this.length = packedLength;
        return this;
    }

    /** Says what the bytes are, for tools that show them. */
    public Region as(Element element) {
        this.element = element;
        return this;
    }

    /** The number of packed bytes. */
    public long length() {
        return length;
    }

    public Element element() {
        return element;
    }

    public boolean isReadOnly() {
        return readOnly;
    }

    public boolean isContiguous() {
        return layout == null;
    }

    /** False if the two views are known to share no byte. */
    @SuppressWarnings("ReferenceEquality")
    public boolean mayOverlap(Region other) {
        return base == other.base
                && (layout != null
                        || other.layout != null
                        || (offset < other.offset + other.length && other.offset < offset + length));
    }

    /** The array of a contiguous view, or null for native memory. */
    public @Nullable Object base() {
        return base;
    }

    /** The address of a contiguous view's first byte: native, or an offset into {@link #base}. */
    public long offset() {
        return offset;
    }

    /** Copies {@code count} packed bytes, from {@code position} on, to raw memory. */
    public void read(long position, @Nullable Object target, long targetOffset, long count) {
        Objects.checkFromIndexSize(position, count, length);
        if (layout == null) {
            copy(base, offset + position, target, targetOffset, count);
        } else {
            layout.gather(base, offset, position, target, targetOffset, count);
        }
    }

    /** Fills {@code count} packed bytes, from {@code position} on, from raw memory. */
    public void write(long position, @Nullable Object source, long sourceOffset, long count) {
        Objects.checkFromIndexSize(position, count, length);
        if (layout == null) {
            copy(source, sourceOffset, base, offset + position, count);
        } else {
            layout.scatter(base, offset, position, source, sourceOffset, count);
        }
    }

    /** Copies packed bytes between two views, at least one of which is contiguous. */
    public void copyTo(long position, Region target, long targetPosition, long count) {
        if (layout == null) {
            Objects.checkFromIndexSize(position, count, length);
            target.write(targetPosition, base, offset + position, count);
        } else {
            target.requireContiguous();
            Objects.checkFromIndexSize(targetPosition, count, target.length);
            read(position, target.base, target.offset + targetPosition, count);
        }
    }

    /** The address of these bytes, if they lie off the heap and in one piece; otherwise 0. */
    public long address(long position, long count) {
        Objects.checkFromIndexSize(position, count, length);
        return base == null && layout == null ? offset + position : 0;
    }

    /** Copies raw memory, unchecked. The two ranges may overlap. */
    public static void copy(@Nullable Object source, long from, @Nullable Object target, long to, long count) {
        if (count == Long.BYTES) {
            UnsafeApi.putLongUnaligned(target, to, UnsafeApi.getLongUnaligned(source, from));
        } else if (count > 0 && (from != to || !Objects.equals(source, target))) {
            UnsafeApi.copyMemory(source, from, target, to, count);
        }
    }

    private Region wrapNio(Buffer buffer) {
        Object array = NioBuffers.base(buffer);
        if (array == null && !buffer.isDirect()) {
            throw ErrorClass.BUFFER.error("a CharBuffer that wraps a string has no memory to send; use toCharArray()");
        }
        wrapAddress(array, NioBuffers.address(buffer), (long) buffer.capacity() * NioBuffers.elementBytes(buffer));
        owner = buffer;
        readOnly = buffer.isReadOnly();
        return this;
    }

    private void requireContiguous() {
        if (layout != null) {
            throw new IllegalStateException("the region is not contiguous");
        }
    }

    private static RuntimeException notABuffer(@Nullable Object buffer) {
        String found = buffer == null ? "null" : "a " + buffer.getClass().getSimpleName();
        return ErrorClass.BUFFER.error("a buffer must be a primitive array or an NIO buffer, and this is " + found);
    }
}
