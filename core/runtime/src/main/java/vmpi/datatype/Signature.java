package vmpi.datatype;

import java.util.List;
import org.jspecify.annotations.Nullable;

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
}
