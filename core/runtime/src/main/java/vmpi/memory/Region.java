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

    /**
     * The array, or the direct buffer whose memory must not be freed while this points into it. Storing a reference
     * costs a garbage collector barrier, at worst a fence, so a view has few references and stores them only when they
     * change.
     */
    private @Nullable Object holder;

    private boolean onHeap;
    private long offset;
    private long length;
    private @Nullable Layout layout;
    private int element = Element.BYTE.code();
    private boolean readOnly;
    private int overheadBytes;
    private boolean objects;

    /** A new view of all of a primitive array or NIO buffer. */
    public static Region of(Object buffer) {
        return new Region().wrapBuffer(buffer);
    }

    /** Views the whole capacity of a primitive array or NIO buffer, as bytes. Position and limit play no part. */
    public Region wrapBuffer(@Nullable Object buffer) {
        return buffer instanceof Buffer nio ? wrapNio(nio) : wrapArray(buffer);
    }

    /** Views raw memory, for whose bounds and lifetime the caller answers. */
    public Region wrapAddress(@Nullable Object base, long offset, long length) {
        return wrapWhole(base, base != null, offset, length, false);
    }

    /** Views what {@code other} views. */
    public Region wrap(Region other) {
        refer(other.holder, other.layout);
        onHeap = other.onHeap;
        offset = other.offset;
        length = other.length;
        element = other.element;
        readOnly = other.readOnly;
        overheadBytes = other.overheadBytes;
        objects = other.objects;
        return this;
    }

    /** Views nothing, and lets go of the buffer. */
    public Region clear() {
        holder = null;
        if (layout != null) {
            layout = null;
        }
        onHeap = false;
        offset = 0;
        length = 0;
        element = Element.BYTE.code();
        readOnly = false;
        overheadBytes = 0;
        objects = false;
        return this;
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
     * Moves the start of a contiguous view back to that of the array or direct buffer that it is a slice of. Returns by how
     * many bytes it has grown.
     */
    public long extendToParent() {
        requireContiguous();
        long start = offset;
        if (holder instanceof Buffer direct) {
            start = NioBuffers.address(NioBuffers.root(direct));
        } else if (holder != null) {
            start = PrimitiveArrays.firstOffset(holder);
        }
        long grown = offset - start;
        offset = start;
        length += grown;
        return grown;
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
        this.element = element.code();
        return this;
    }

    /** Says that up to so many of the bytes are headers and padding, which the program knows nothing of. */
    public Region withOverhead(int bytes) {
        overheadBytes = bytes;
        return this;
    }

    /** Says that the bytes are serialised objects, whatever {@link #as} is told later. */
    public Region asObjects() {
        objects = true;
        return this;
    }

    /** Says of a copy all that has been said of {@code original}'s bytes. */
    public Region describedAs(Region original) {
        element = original.element;
        overheadBytes = original.overheadBytes;
        objects = original.objects;
        return this;
    }

    /** The code of its {@link Element}, or {@link Element#OBJECTS_CODE}. */
    public int contentCode() {
        return objects ? Element.OBJECTS_CODE : element;
    }

    public int overheadBytes() {
        return overheadBytes;
    }

    /** The number of packed bytes. */
    public long length() {
        return length;
    }

    public Element element() {
        return Element.of(element);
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
        return base() == other.base()
                && (layout != null
                        || other.layout != null
                        || (offset < other.offset + other.length && other.offset < offset + length));
    }

    /** The array of a contiguous view, or null for native memory. */
    public @Nullable Object base() {
        return onHeap ? holder : null;
    }

    /** The address of a contiguous view's first byte: native, or an offset into {@link #base}. */
    public long offset() {
        return offset;
    }

    /** Copies {@code count} packed bytes, from {@code position} on, to raw memory. */
    public void read(long position, @Nullable Object target, long targetOffset, long count) {
        Objects.checkFromIndexSize(position, count, length);
        if (layout == null) {
            copy(base(), offset + position, target, targetOffset, count);
        } else {
            layout.gather(base(), offset, position, target, targetOffset, count);
        }
    }

    /** Fills {@code count} packed bytes, from {@code position} on, from raw memory. */
    public void write(long position, @Nullable Object source, long sourceOffset, long count) {
        Objects.checkFromIndexSize(position, count, length);
        if (layout == null) {
            copy(source, sourceOffset, base(), offset + position, count);
        } else {
            layout.scatter(base(), offset, position, source, sourceOffset, count);
        }
    }

    /** Copies packed bytes between two views, at least one of which is contiguous. */
    public void copyTo(long position, Region target, long targetPosition, long count) {
        if (layout == null) {
            Objects.checkFromIndexSize(position, count, length);
            target.write(targetPosition, base(), offset + position, count);
        } else {
            target.requireContiguous();
            Objects.checkFromIndexSize(targetPosition, count, target.length);
            read(position, target.base(), target.offset + targetPosition, count);
        }
    }

    /** The address of these bytes, if they lie off the heap and in one piece; otherwise 0. */
    public long address(long position, long count) {
        Objects.checkFromIndexSize(position, count, length);
        return !onHeap && layout == null ? offset + position : 0;
    }

    /** Copies raw memory, unchecked. The two ranges may overlap. */
    public static void copy(@Nullable Object source, long from, @Nullable Object target, long to, long count) {
        if (count == Long.BYTES) {
            UnsafeApi.putLongUnaligned(target, to, UnsafeApi.getLongUnaligned(source, from));
        } else if (count > 0 && (from != to || !Objects.equals(source, target))) {
            UnsafeApi.copyMemory(source, from, target, to, count);
        }
    }

    private Region wrapArray(@Nullable Object array) {
        return wrapWhole(array, true, PrimitiveArrays.firstOffset(array), PrimitiveArrays.bytes(array), false);
    }

    private Region wrapNio(Buffer buffer) {
        boolean direct = buffer.isDirect();
        Object memory = direct ? buffer : NioBuffers.base(buffer);
        if (memory == null) {
            throw ErrorClass.BUFFER.error("a CharBuffer that wraps a string has no memory to send; use toCharArray()");
        }
        long bytes = (long) buffer.capacity() * NioBuffers.elementBytes(buffer);
        return wrapWhole(memory, !direct, NioBuffers.address(buffer), bytes, buffer.isReadOnly());
    }

    private Region wrapWhole(@Nullable Object holder, boolean onHeap, long offset, long length, boolean readOnly) {
        refer(holder, null);
        this.onHeap = onHeap;
        this.offset = offset;
        this.length = length;
        this.element = Element.BYTE.code();
        this.readOnly = readOnly;
        this.overheadBytes = 0;
        this.objects = false;
        return this;
    }

    @SuppressWarnings("ReferenceEquality")
    private void refer(@Nullable Object newHolder, @Nullable Layout newLayout) {
        if (holder != newHolder) {
            holder = newHolder;
        }
        if (layout != newLayout) {
            layout = newLayout;
        }
    }

    private void requireContiguous() {
        if (layout != null) {
            throw new IllegalStateException("the region is not contiguous");
        }
    }
}
