package vmpi.mpj;

import org.jspecify.annotations.Nullable;
import vmpi.datatype.Access;
import vmpi.datatype.Packing;
import vmpi.datatype.TypeMap;
import vmpi.error.ErrorClass;
import vmpi.handle.Arguments;
import vmpi.memory.Region;

/**
 * Items in a program's buffer, from an offset on. The buffer is an array or {@link Sections}. It may be null, or too
 * short, where it is not used.
 */
public final class Slice {
    private final Region view = new Region();
    private @Nullable Object buffer;
    private int offset;
    private ItemType type = ItemType.NULL;

    public Slice(@Nullable Object buffer, int offset, ItemType type) {
        set(buffer, offset, type);
    }

    /** Whether the items travel as a parcel: bytes whose length the receiver cannot know. */
    static boolean isParcel(@Nullable Object buffer, ItemType type) {
        return type.kind() == Kind.OBJECT || buffer instanceof Sections;
    }

    /** Primitive items as the runtime takes a buffer, which may be {@code scratch}. */
    static @Nullable Object memory(@Nullable Object buffer, int offset, ItemType type, Region scratch) {
        Arguments.notNegative(offset, ErrorClass.ARG, "the offset");
        if (buffer == null || type.kind() == Kind.NONE) {
            return null;
        }
        type.kind().requireArray(buffer);
        if (offset == 0) {
            return buffer;
        }
        long capacity = scratch.wrapBuffer(buffer).length();
        long start = (long) offset * type.kind().bytes();
        return start > capacity ? scratch.clear() : scratch.narrow(start, capacity - start);
    }

    Slice set(@Nullable Object newBuffer, int newOffset, ItemType newType) {
        buffer = newBuffer;
        offset = newOffset;
        type = newType;
        return this;
    }

    void clear() {
        buffer = null;
        view.clear();
    }

    ItemType type() {
        return type;
    }

    boolean isParcel() {
        return isParcel(buffer, type);
    }

    /** It is valid until the slice is set anew. */
    @Nullable
    Object memory() {
        return memory(buffer, offset, type, view);
    }

    /** The runtime knows a call that works in place by its two buffers being one object. */
    @Nullable
    Object memoryBeside(Slice other, @Nullable Object othersMemory) {
        return buffer == other.buffer && offset == other.offset && type.kind() == other.type.kind()
                ? othersMemory
                : memory();
    }

    TypeMap map() {
        return type.map();
    }

    /** The slice that starts so many items further on. */
    Slice skip(long items) {
        return new Slice(buffer, Math.toIntExact(offset + items * type.extent()), type);
    }

    /** A packed copy of the first items. */
    byte[] encode(int count) {
        if (buffer instanceof Sections sections) {
            return sections.encode();
        }
        if (type.kind() == Kind.OBJECT) {
            return Serial.write(objects(count));
        }
        byte[] bytes = new byte[Packing.size(count, map())];
        Packing.pack(memory(), count, map(), bytes, 0);
        return bytes;
    }

    /** What {@link #encode} makes, as the payload of a message. */
    Region payload(int count) {
        byte[] bytes = encode(count);
        Region payload = Region.of(bytes);
        if (buffer instanceof Sections sections) {
            return payload.withOverhead((int) Math.min(bytes.length, sections.mostOverhead()));
        } else if (type.kind() == Kind.OBJECT) {
            return payload.asObjects()
                    .withOverhead((int) Math.min(bytes.length, Serial.mostPadding(type.elementsIn(bytes.length))));
        }
        return payload;
    }

    /** Stores what {@link #encode} has made, which may be fewer than {@code count} items. */
    void decode(byte[] bytes, int count) {
        if (buffer instanceof Sections sections) {
            sections.decode(bytes);
        } else if (type.kind() == Kind.OBJECT) {
            store(Serial.read(bytes), count);
        } else {
            Region into = Access.RECEIVE.view(new Region(), memory(), count, map());
            requireRoom(bytes.length, into.length(), "bytes");
            Region.of(bytes).copyTo(0, into, 0, bytes.length);
        }
    }

    /** The objects of the first items, in their packed order. */
    @Nullable
    Object[] objects(int count) {
        @Nullable Object[] objects = new Object[Packing.size(count, map()) / Kind.OBJECT.bytes()];
        for (int i = 0; i < objects.length; i++) {
            objects[i] = array()[index(i, ErrorClass.COUNT)];
        }
        return objects;
    }

    void store(@Nullable Object[] objects, int count) {
        requireRoom(objects.length, map().bytes(count) / Kind.OBJECT.bytes(), "objects");
        for (int i = 0; i < objects.length; i++) {
            Object object = objects[i];
            if (object != null && !array().getClass().getComponentType().isInstance(object)) {
                throw ErrorClass.TYPE.error("an object of " + object.getClass()
                        + " has arrived, and does not fit a buffer of class "
                        + array().getClass().getSimpleName());
            }
            array()[index(i, ErrorClass.TRUNCATE)] = object;
        }
    }

    @Nullable
    Object[] array() {
        if (buffer == null) {
            throw ErrorClass.BUFFER.error("the buffer is null");
        }
        Kind.OBJECT.requireArray(buffer);
        return (Object[]) buffer;
    }

    private int index(int element, ErrorClass otherwise) {
        long index = offset + type.indexOf(element);
        if (index < 0 || index >= array().length) {
            throw otherwise.error(
                    "object " + element + " lies at index " + index + " of a buffer of " + array().length);
        }
        return (int) index;
    }

    private static void requireRoom(long arrived, long room, String unit) {
        if (arrived > room) {
            throw ErrorClass.TRUNCATE.error(arrived + " " + unit + " have arrived, but there is room for " + room);
        }
    }
}
