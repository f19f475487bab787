package vmpi.datatype;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import vmpi.error.ErrorClass;
import vmpi.memory.Element;

/** Makes a derived type from blocks of others. Displacements and strides are in bytes. */
public final class TypeBuilder {
    private final Element base;
    private final Strips.Builder strips = new Strips.Builder();
    private final List<Signature.Part> parts = new ArrayList<>();
    private long lower = Long.MAX_VALUE;
    private long upper = Long.MIN_VALUE;
    private int alignment = 1;
    private boolean explicit;

    public TypeBuilder(Element base) {
        this.base = base;
    }

    public static TypeMap contiguous(int count, TypeMap old) {
        return new TypeBuilder(old.base()).add(old, 0, count).build();
    }

    /** {@code count} blocks, each {@code stride} bytes after the one before. */
    public static TypeMap vector(int count, int blockLength, long stride, TypeMap old) {
        requireCount(count);
        TypeBuilder builder = new TypeBuilder(old.base());
        Strips block = new Strips.Builder()
                .repeat(old.defined().strips, 0, requireCount(blockLength), old.extent())
                .build(0);
        if (count > 0 && blockLength > 0) {
            builder.include(old, 0, blockLength);
            builder.include(old, TypeMap.times(count - 1, stride), blockLength);
            TypeMap.times((long) count * blockLength, old.size());
            builder.strips.repeat(block, 0, count, stride);
            builder.parts.add(new Signature.Part(old.signature, (long) count * blockLength));
        }
        return builder.build();
    }

    /** Blocks at the given displacements, which count units of {@code unit} bytes. */
    public static TypeMap indexed(int[] blockLengths, int[] displacements, long unit, TypeMap old) {
        requireSameLength(blockLengths, displacements == null ? -1 : displacements.length, "displacements");
        TypeBuilder builder = new TypeBuilder(old.defined().base());
        for (int i = 0; i < blockLengths.length; i++) {
            builder.add(old, TypeMap.times(displacements[i], unit), blockLengths[i]);
        }
        return builder.build();
    }

    public static TypeMap struct(int[] blockLengths, int[] displacements, TypeMap[] types) {
        requireSameLength(blockLengths, displacements == null ? -1 : displacements.length, "displacements");
        requireSameLength(blockLengths, types.length, "types");
        TypeBuilder builder = new TypeBuilder(Element.BYTE);
        for (int i = 0; i < blockLengths.length; i++) {
            builder.add(types[i], displacements[i], blockLengths[i]);
        }
        return builder.build();
    }

    /** Appends {@code count} consecutive items. */
    public TypeBuilder add(TypeMap type, long displacement, int count) {
        type.defined();
        if (requireCount(count) > 0) {
            include(type, displacement, count);
            strips.repeat(type.strips, displacement, count, type.extent());
            parts.add(new Signature.Part(type.signature, count));
        }
        return this;
    }

    public TypeMap build() {
        long first = parts.isEmpty() ? 0 : lower;
        long extent = parts.isEmpty() ? 0 : upper - lower;
        if (!explicit) {
            extent += Math.floorMod(-extent, alignment);
        }
        return new TypeMap(
                strips.build(extent), Signature.of(parts), new TypeMap.Bounds(first, alignment, explicit), base);
    }

    /** Widens the bounds to hold a block. Once one block has explicit bounds, only such blocks count. */
    private void include(TypeMap type, long displacement, int count) {
        alignment = Math.max(alignment, type.bounds.alignment());
        if (type.bounds.explicit() && !explicit) {
            explicit = true;
            lower = Long.MAX_VALUE;
            upper = Long.MIN_VALUE;
        }
        TypeMap.times(count, type.size());
        if (type.bounds.explicit() == explicit) {
            long first = displacement + type.lowerBound();
            long reach = TypeMap.times(count - 1, type.extent());
            lower = Math.min(lower, first + Math.min(0, reach));
            upper = Math.max(upper, first + Math.max(0, reach) + type.extent());
        }
    }

    private static int requireCount(int count) {
        if (count < 0) {
            throw ErrorClass.COUNT.error("a count or block length is " + count + "; it must not be negative");
        }
        return count;
    }

    private static void requireSameLength(int @Nullable [] blockLengths, int length, String what) {
        if (blockLengths == null || length < 0) {
            throw ErrorClass.ARG.error("the block lengths or the " + what + " are null");
        }
        if (length < blockLengths.length) {
            throw ErrorClass.ARG.error(
                    "there are " + blockLengths.length + " block lengths, but " + length + " " + what);
        }
    }
}
