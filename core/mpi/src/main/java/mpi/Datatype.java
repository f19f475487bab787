package mpi;

import org.jspecify.annotations.Nullable;
import vmpi.datatype.TypeBuilder;
import vmpi.datatype.TypeMap;
import vmpi.error.ErrorClass;
import vmpi.handle.Arguments;
import vmpi.handle.Keys;
import vmpi.handle.Labels;

/**
 * Says which bytes of a buffer make up one item. Sizes, extents and bounds count <em>base elements</em>: those of the
 * primitive type that it was built from, or bytes for a struct or a pair. A derived type must be committed before use.
 */
public final class Datatype implements Freeable, Cloneable {
    private final Labels labels;
    private final boolean predefined;
    private TypeMap map;

    Datatype(TypeMap map) {
        this(map, "");
    }

    /** A type that is born with a name is predefined. */
    Datatype(TypeMap map, String name) {
        this.map = map;
        this.labels = new Labels(Keys.Kind.DATATYPE, name);
        this.predefined = !name.isEmpty();
    }

    static TypeMap map(@Nullable Datatype type) {
        return type == null ? TypeMap.NULL : type.map;
    }

    /** A handle of the same type, which outlives this one. */
    Datatype keep() {
        return predefined ? this : new Datatype(map);
    }

    static TypeMap[] maps(Datatype[] types) {
        TypeMap[] maps = new TypeMap[Arguments.present(types, "the types").length];
        for (int i = 0; i < maps.length; i++) {
            maps[i] = map(types[i]);
        }
        return maps;
    }

    /** So many items, one after another. */
    public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
        return Calls.call(world -> new Datatype(TypeBuilder.contiguous(count, map(oldType))));
    }

    /** Equal blocks whose starts are {@code stride} items apart. */
    public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return Calls.call(world ->
                new Datatype(TypeBuilder.vector(count, blockLength, map(oldType).displacement(stride), map(oldType))));
    }

    /** Equal blocks whose starts are {@code stride} bytes apart. */
    public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return Calls.call(world -> new Datatype(TypeBuilder.vector(count, blockLength, stride, map(oldType))));
    }

    /** Blocks at displacements that count items. */
    public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return Calls.call(world -> new Datatype(
                TypeBuilder.indexed(blockLengths, displacements, map(oldType).extent(), map(oldType))));
    }

    /** Blocks at displacements that count bytes. */
    public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return Calls.call(world -> new Datatype(TypeBuilder.indexed(blockLengths, displacements, 1, map(oldType))));
    }

    /** Blocks of different types, at displacements that count bytes. The extent is padded as in C. */
    public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types) throws MPIException {
        return Calls.call(world -> new Datatype(TypeBuilder.struct(blockLengths, displacements, maps(types))));
    }

    /** The same data with another lower bound and extent, both in bytes. */
    public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
        return Calls.call(world -> new Datatype(map(oldType).resized(lb, extent)));
    }

    /** Makes the type usable in communication. */
    public void commit() throws MPIException {
        Calls.run(world -> map.commit());
    }

    /** The amount of data in one item, in base elements. */
    public int getSize() throws MPIException {
        return Calls.call(world -> inElements(map.size()));
    }

    /** The distance from one item to the next, in base elements. */
    public int getExtent() throws MPIException {
        return Calls.call(world -> inElements(map.extent()));
    }

    /** The lower bound, in base elements. */
    public int getLb() throws MPIException {
        return Calls.call(world -> inElements(map.lowerBound()));
    }

    /** The span of one item's data, whatever its bounds, in base elements. */
    public int getTrueExtent() throws MPIException {
        return Calls.call(world -> inElements(map.trueExtent()));
    }

    /** The offset of an item's lowest byte, in base elements. */
    public int getTrueLb() throws MPIException {
        return Calls.call(world -> inElements(map.trueLowerBound()));
    }

    /** A copy, with the same attributes. */
    public Datatype dup() throws MPIException {
        return Calls.call(world -> {
            Datatype copy = new Datatype(map.duplicate());
            copy.labels.inherit(labels);
            return copy;
        });
    }

    /** As {@link #dup}, but throws an unchecked exception. */
    @Override
    public Datatype clone() {
        return Calls.unchecked(this::dup);
    }

    @Override
    public void free() throws MPIException {
        Calls.run(world -> {
            map.defined();
            if (predefined) {
                throw ErrorClass.TYPE.error("a predefined datatype cannot be freed");
            }
            map = TypeMap.NULL;
        });
    }

    /** Whether this is {@link MPI#DATATYPE_NULL} or has been freed. */
    public boolean isNull() {
        return map.equals(TypeMap.NULL);
    }

    /** The name; empty if none has been set. */
    public String getName() throws MPIException {
        return Calls.call(world -> labels().name());
    }

    /** Sets the name, of which 63 characters are kept. */
    public void setName(String name) throws MPIException {
        Calls.run(world -> labels().setName(name));
    }

    /** Makes a key for attributes of datatypes. */
    public static int createKeyval() throws MPIException {
        return Calls.call(world -> world.keys().create(Keys.Kind.DATATYPE));
    }

    /** Frees a key. */
    public static void freeKeyval(int keyval) throws MPIException {
        Calls.run(world -> world.keys().free(Keys.Kind.DATATYPE, keyval));
    }

    /** Stores a serialised copy of the value. */
    public void setAttr(int keyval, @Nullable Object value) throws MPIException {
        Calls.run(world -> labels().set(world.keys(), keyval, value));
    }

    /** A copy of the attribute, or null. */
    public @Nullable Object getAttr(int keyval) throws MPIException {
        return Calls.call(world -> labels().get(world.keys(), keyval));
    }

    /** Removes the attribute. */
    public void deleteAttr(int keyval) throws MPIException {
        Calls.run(world -> labels().delete(world.keys(), keyval));
    }

    private Labels labels() {
        map.defined();
        return labels;
    }

    private int inElements(long bytes) {
        long elements = bytes / map.defined().base().bytes();
        return elements == (int) elements ? (int) elements : MPI.UNDEFINED;
    }
}
