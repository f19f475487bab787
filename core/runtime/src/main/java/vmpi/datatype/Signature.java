package vmpi.datatype;

import java.util.List;
import java.util.Objects;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;

/**
 * The sequence of basic elements in one item of a type, whatever their places.
 *
 * @param leaf the one predefined type that the item consists of; null if there are several
 * @param parts empty for a primitive
 */
record Signature(long bytes, long elements, @Nullable Basic leaf, List<Part> parts) {
    record Part(Signature item, long count) {}

    static Signature of(List<Part> parts) {
        long bytes = 0;
        long elements = 0;
        Basic leaf = parts.isEmpty() ? null : parts.get(0).item.leaf;
        for (Part part : parts) {
            bytes += part.item.bytes * part.count;
            elements += part.item.elements * part.count;
            leaf = leaf == part.item.leaf ? leaf : null;
        }
        return new Signature(bytes, elements, leaf, List.copyOf(parts));
    }

    /** The number of elements in this many packed bytes, or -1 if the last is cut. */
    long elementsIn(long length) {
        if (bytes == 0) {
            return 0;
        }
        long found = length / bytes * elements;
        long rest = length % bytes;
        for (Part part : parts) {
            long taken = Math.min(rest, part.item.bytes * part.count);
            long inPart = part.item.elementsIn(taken);
            if (inPart < 0) {
                return -1;
            }
            found += inPart;
            rest -= taken;
        }
        return rest == 0 ? found : -1;
    }

    /** The packed length of this many elements. */
    long bytesOf(long count) {
        if (elements == 0) {
            return 0;
        }
        long length = count / elements * bytes;
        long rest = count % elements;
        for (Part part : parts) {
            long taken = Math.min(rest, part.item.elements * part.count);
            length += part.item.bytesOf(taken);
            rest -= taken;
        }
        return length;
    }

    /** Reverses the byte order of each value in {@code count} packed items. */
    void reverseBytes(Region packed, long position, long count) {
        if (parts.isEmpty()) {
            long width = leaf != null && leaf.shape() == Basic.Shape.COMPLEX ? bytes / 2 : bytes;
            Objects.checkFromIndexSize(position, count * bytes, packed.length());
            for (long at = position; at < position + count * bytes; at += width) {
                reverse(packed.base(), packed.offset() + at, packed.offset() + at + width - 1);
            }
            return;
        }
        long at = position;
        for (long item = 0; item < count; item++) {
            for (Part part : parts) {
                part.item.reverseBytes(packed, at, part.count);
                at += part.item.bytes * part.count;
            }
        }
    }

    private static void reverse(@Nullable Object base, long first, long last) {
        for (long low = first, high = last; low < high; low++, high--) {
            byte kept = UnsafeApi.getByte(base, low);
            UnsafeApi.putByte(base, low, UnsafeApi.getByte(base, high));
            UnsafeApi.putByte(base, high, kept);
        }
    }
}
