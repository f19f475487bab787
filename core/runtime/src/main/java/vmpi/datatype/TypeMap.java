package vmpi.datatype;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import vmpi.error.ErrorClass;
import vmpi.memory.Element;
import vmpi.memory.Region;

/** A datatype. It is immutable, apart from being committed, and all its measures are in bytes. */
public final class TypeMap {
    /** Stands for a missing or freed type, which is an error only where it is used. */
    public static final TypeMap NULL = new TypeBuilder(Element.BYTE).build();

    public static final TypeMap BYTE = Basic.BYTE.newType();
    public static final TypeMap INT = Basic.INT.newType();
    public static final TypeMap LONG = Basic.LONG.newType();

    private static final int ENCODED_FIELDS = 4;
    private static final List<Basic> LEAVES = List.of(Basic.values());

    /**
     * Where an item begins, and how its end is found.
     *
     * @param explicit whether the bounds were set by resizing, in which case types built from this one keep them
     */
    record Bounds(long lower, int alignment, boolean explicit) {}

    final Strips strips;
    final Signature signature;
    final Bounds bounds;
    private final Element base;
    private final long size;
    private final long extent;
    private final long trueLower;
    private final long trueUpper;
    private final boolean dense;
    private boolean committed;

    TypeMap(Strips strips, Signature signature, Bounds bounds, Element base) {
        this.strips = strips;
        this.signature = signature;
        this.bounds = bounds;
        this.base = base;
        this.size = strips.size();
        this.extent = strips.extent();
        this.trueLower = strips.lowest();
        this.trueUpper = strips.highest();
        this.dense = strips.isOneRun() && size == extent;
    }

    static TypeMap primitive(Basic leaf, Element base, int bytes) {
        Strips strips = new Strips.Builder().add(0, bytes, 1, 0).build(bytes);
        Signature signature = new Signature(bytes, 1, leaf, List.of());
        return new TypeMap(strips, signature, new Bounds(0, base.bytes(), false), base).commit();
    }

    /** The committed type that {@link #encode} describes. It has the same bytes, but does not know its elements. */
    public static TypeMap decode(long[] words) {
        Strips strips = new Strips(Arrays.copyOfRange(words, ENCODED_FIELDS, words.length), words[3]);
        Basic leaf = words[0] < 0 ? null : LEAVES.get((int) words[0]);
        Signature signature = new Signature(strips.size(), 1, leaf, List.of());
        return new TypeMap(strips, signature, new Bounds(words[2], 1, true), Element.of((int) words[1])).commit();
    }

    /** The type as words: its leaf or -1, its base, its lower bound, its extent, and then its strips. */
    public long[] encode() {
        Basic leaf = leaf();
        long[] fields = {leaf == null ? -1 : LEAVES.indexOf(leaf), base.code(), bounds.lower, extent};
        long[] words = Arrays.copyOf(fields, ENCODED_FIELDS + strips.table().length);
        System.arraycopy(strips.table(), 0, words, ENCODED_FIELDS, strips.table().length);
        return words;
    }

    /** Reverses the byte order of each value in packed items, which are contiguous, and returns them. */
    public Region reverseBytes(Region packed) {
        signature.reverseBytes(packed, 0, size == 0 ? 0 : packed.length() / size);
        return packed;
    }

    public TypeMap commit() {
        defined().committed = true;
        return this;
    }

    /** Returns this type, unless it is {@link #NULL}. */
    public TypeMap defined() {
        if (this == NULL) {
            throw ErrorClass.TYPE.error("the datatype is null or has been freed");
        }
        return this;
    }

    /** Returns this type, if it may be used to communicate. */
    public TypeMap usable() {
        if (!committed) {
            defined();
            throw ErrorClass.TYPE.error("the datatype has not been committed; call commit() first");
        }
        return this;
    }

    public TypeMap duplicate() {
        TypeMap copy = new TypeMap(defined().strips, signature, bounds, base);
        copy.committed = committed;
        return copy;
    }

    public TypeMap resized(long lower, long newExtent) {
        Strips spaced = new Strips(defined().strips.table(), newExtent);
        return new TypeMap(spaced, signature, new Bounds(lower, bounds.alignment, true), base);
    }

    /** The unit in which the Java API measures this type. */
    public Element base() {
        return base;
    }

    /** The one predefined type that this one consists of, if there is one. */
    public @Nullable Basic leaf() {
        return signature.leaf();
    }

    public long size() {
        return size;
    }

    public long extent() {
        return extent;
    }

    public long lowerBound() {
        return bounds.lower;
    }

    public long trueLowerBound() {
        return trueLower;
    }

    public long trueExtent() {
        return trueUpper - trueLower;
    }

    /** Whether consecutive items form one run. */
    public boolean isDense() {
        return dense;
    }

    /** The number of basic elements in this many packed bytes, or -1 if that is no whole number. */
    public long elementsIn(long bytes) {
        return defined().signature.elementsIn(bytes);
    }

    public long bytesOfElements(long elements) {
        return defined().signature.bytesOf(elements);
    }

    /** The offset, from the first item's origin, of the byte with this packed position. */
    public long offsetOf(long position) {
        return strips.offsetOf(position);
    }

    /** How many bytes lie side by side from this packed position on, at least. */
    public long runFrom(long position) {
        return dense ? Long.MAX_VALUE : strips.runFrom(position);
    }

    /** The packed length of {@code count} items, after checking both the count and this type. */
    public long bytes(long count) {
        usable();
        if (count < 0) {
            throw ErrorClass.COUNT.error("the count is " + count + "; it must not be negative");
        }
        return times(count, size);
    }

    /** The offset of the item with this index. */
    public long displacement(long index) {
        return times(index, extent);
    }

    /** The offset just past the highest byte of one or more items. */
    public long end(long count) {
        return trueUpper + Math.max(0, times(count - 1, extent));
    }

    /** The offset of the lowest byte of one or more items. */
    public long start(long count) {
        return trueLower + Math.min(0, times(count - 1, extent));
    }

    /** Multiplies, and leaves room for the product to be added to an offset. */
    static long times(long count, long bytes) {
        long product = count * bytes;
        if (Math.multiplyHigh(count, bytes) != product >> 60) {
            throw ErrorClass.COUNT.error(count + " items of " + bytes + " bytes are more than any memory holds");
        }
        return product;
    }
}
