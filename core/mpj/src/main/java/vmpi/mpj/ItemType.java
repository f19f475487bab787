package vmpi.mpj;

import java.util.List;
import java.util.stream.IntStream;
import vmpi.datatype.TypeBuilder;
import vmpi.datatype.TypeMap;
import vmpi.error.ErrorClass;
import vmpi.handle.Arguments;

/**
 * A datatype whose measures count elements of one kind. It is always committed.
 *
 * @param lowerMarked whether an {@code LB} marker has set the lower bound, which types that are built on it keep
 */
public record ItemType(Kind kind, TypeMap map, boolean lowerMarked, boolean upperMarked) {
    public static final ItemType NULL = new ItemType(Kind.NONE, TypeMap.NULL, false, false);

    public static ItemType of(Kind kind) {
        return new ItemType(kind, kind.element(), false, false);
    }

    /** {@code LB} or {@code UB}. */
    public static ItemType marker(boolean lower) {
        return new ItemType(Kind.NONE, TypeBuilder.contiguous(0, TypeMap.INT).commit(), lower, !lower);
    }

    /** A member of a struct: so many items at a displacement. */
    private record Block(ItemType type, int count, long displacement) {
        long lower() {
            return displacement + type.lowerBound();
        }

        long upper() {
            return lower() + (long) count * type.extent();
        }
    }

    public static ItemType struct(int[] counts, int[] displacements, ItemType[] types) {
        Arguments.atLeast(displacements, Arguments.present(counts, "the block lengths").length, "the displacements");
        Arguments.requireLength(types.length, counts.length, "the types");
        List<Block> blocks = IntStream.range(0, counts.length)
                .filter(i -> counts[i] != 0)
                .mapToObj(i -> new Block(types[i], counts[i], displacements[i]))
                .toList();
        Kind kind = commonKind(blocks);
        TypeBuilder builder = new TypeBuilder(kind.element().base());
        for (Block block : blocks) {
            if (block.type.size() > 0) {
                builder.add(block.type.map, block.displacement * kind.bytes(), block.count);
            }
        }
        boolean lowerMarked = blocks.stream().anyMatch(block -> block.type.lowerMarked);
        boolean upperMarked = blocks.stream().anyMatch(block -> block.type.upperMarked);
        long lower = blocks.stream()
                .filter(block -> block.type.lowerMarked == lowerMarked)
                .mapToLong(Block::lower)
                .min()
                .orElse(0);
        long upper = blocks.stream()
                .filter(block -> block.type.upperMarked == upperMarked)
                .mapToLong(Block::upper)
                .max()
                .orElse(0);
        TypeMap bounded = builder.build().resized(lower * kind.bytes(), (upper - lower) * kind.bytes());
        return new ItemType(kind, bounded.commit(), lowerMarked, upperMarked);
    }

    public ItemType contiguous(int count) {
        return derived(TypeBuilder.contiguous(count, map));
    }

    /** The stride counts elements. */
    public ItemType vector(int count, int blockLength, long stride) {
        return derived(TypeBuilder.vector(count, blockLength, stride * kind.bytes(), map));
    }

    /** The displacements count units of so many elements. */
    public ItemType indexed(int[] blockLengths, int[] displacements, long unit) {
        return derived(TypeBuilder.indexed(blockLengths, displacements, unit * kind.bytes(), map));
    }

    public int size() {
        return elements(map.defined().size());
    }

    public int extent() {
        return elements(map.defined().extent());
    }

    public int lowerBound() {
        return elements(map.defined().lowerBound());
    }

    /** The number of elements in a message of so many bytes. */
    public int elementsIn(long bytes) {
        return kind == Kind.OBJECT ? Serial.objectsIn(bytes) : elements(bytes);
    }

    /** Where the element with this place among the packed ones lies, from the first item's origin. */
    long indexOf(long element) {
        return map.offsetOf(element * kind.bytes()) / kind.bytes();
    }

    private ItemType derived(TypeMap derived) {
        return new ItemType(kind, derived.commit(), lowerMarked, upperMarked);
    }

    private int elements(long bytes) {
        return Math.toIntExact(bytes / kind.bytes());
    }

    private static Kind commonKind(List<Block> blocks) {
        List<Kind> kinds = blocks.stream()
                .map(block -> block.type.kind)
                .filter(kind -> kind != Kind.NONE)
                .distinct()
                .toList();
        if (kinds.size() > 1) {
            throw ErrorClass.TYPE.error("a struct lies in one array, so it cannot mix " + kinds);
        }
        return kinds.isEmpty() ? Kind.NONE : kinds.get(0);
    }
}
