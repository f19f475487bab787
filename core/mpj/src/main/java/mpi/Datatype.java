package mpi;

import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import vmpi.handle.Arguments;
import vmpi.mpj.ItemType;
import vmpi.mpj.Kind;
import vmpi.mpj.Slice;

/** A pattern of elements in one array. All its measures count elements. It needs neither committing nor freeing. */
public class Datatype {
    /** The code of the elements' type, from 1 for {@code BYTE} to 12 for {@code OBJECT}. */
    public int baseType;

    private final ItemType type;

    /** A null type. */
    public Datatype() {
        this.type = ItemType.NULL;
    }

    Datatype(ItemType type) {
        this.type = type;
        this.baseType = type.kind().code();
    }

    static ItemType of(@Nullable Datatype datatype) {
        return datatype == null ? ItemType.NULL : datatype.type;
    }

    static @Nullable Object contents(@Nullable Object buffer) {
        return buffer instanceof mpjbuf.Buffer packed ? packed.contents() : buffer;
    }

    static Slice slice(@Nullable Object buffer, int offset, @Nullable Datatype datatype) {
        return new Slice(contents(buffer), offset, of(datatype));
    }

    /** {@code count} consecutive items. */
    public static Datatype Contiguous(int count, Datatype oldtype) throws MPIException {
        return derive(() -> of(oldtype).contiguous(count));
    }

    /** {@code count} blocks, whose starts are {@code stride} items apart. */
    public static Datatype Vector(int count, int blocklength, int stride, Datatype oldtype) throws MPIException {
        return derive(() -> of(oldtype)
                .vector(count, blocklength, (long) stride * of(oldtype).extent()));
    }

    /** {@code count} blocks, whose starts are {@code stride} elements apart. */
    public static Datatype Hvector(int count, int blocklength, int stride, Datatype oldtype) throws MPIException {
        return derive(() -> of(oldtype).vector(count, blocklength, stride));
    }

    /** Blocks at displacements that count items. */
    public static Datatype Indexed(int[] blocklengths, int[] displacements, Datatype oldtype) throws MPIException {
        return derive(() ->
                of(oldtype).indexed(blocklengths, displacements, of(oldtype).extent()));
    }

    /** Blocks at displacements that count elements. */
    public static Datatype Hindexed(int[] blocklengths, int[] displacements, Datatype oldtype) throws MPIException {
        return derive(() -> of(oldtype).indexed(blocklengths, displacements, 1));
    }

    /** Blocks of different types with one base type, at displacements that count elements. */
    public static Datatype Struct(int[] blocklengths, int[] displacements, Datatype[] types) throws MPIException {
        return derive(() -> ItemType.struct(
                blocklengths,
                displacements,
                Arrays.stream(Arguments.present(types, "the types"))
                        .map(Datatype::of)
                        .toArray(ItemType[]::new)));
    }

    /** The number of elements in one item. */
    public int Size() throws MPIException {
        return Calls.local(type::size);
    }

    /** The distance from one item to the next. */
    public int Extent() throws MPIException {
        return Calls.local(type::extent);
    }

    /** The lower bound. */
    public int Lb() throws MPIException {
        return Calls.local(type::lowerBound);
    }

    /** The upper bound. */
    public int Ub() throws MPIException {
        return Lb() + Extent();
    }

    /** As {@link #baseType}. */
    public int getType() {
        return baseType;
    }

    /** The bytes in one item; 0 if that depends on the data. */
    public int getByteSize() {
        return type.kind() == Kind.OBJECT || type.kind() == Kind.PACKED
                ? 0
                : Math.toIntExact(type.map().size());
    }

    /** Does nothing: a type can be used as soon as it is made. */
    public void Commit() throws MPIException {}

    /** Does nothing: the garbage collector frees a type. */
    public void free() {}

    /** Does nothing. It is public because programs call it. */
    @Override
    @SuppressWarnings({"deprecation", "removal", "Finalize"})
    public void finalize() throws MPIException {}

    private static Datatype derive(Supplier<ItemType> derivation) {
        return new Datatype(Calls.local(derivation));
    }
}
