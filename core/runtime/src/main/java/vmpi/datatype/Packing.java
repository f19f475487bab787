package vmpi.datatype;

import org.jspecify.annotations.Nullable;
import vmpi.error.ErrorClass;
import vmpi.memory.Element;
import vmpi.memory.Region;

/** Moves items to and from their packed form, which is their bytes in order with no header. */
public final class Packing {
    private Packing() {}

    /** Returns the position after the packed items. */
    public static int pack(@Nullable Object buffer, int count, TypeMap type, @Nullable Object packed, int position) {
        Region items = Access.READ.view(new Region(), buffer, count, type);
        items.copyTo(0, room(packed, position, items.length()), 0, items.length());
        return Math.toIntExact(position + items.length());
    }

    /** Returns the position after the unpacked items. */
    public static int unpack(@Nullable Object packed, int position, @Nullable Object buffer, int count, TypeMap type) {
        Region items = Access.WRITE.view(new Region(), buffer, count, type);
        room(packed, position, items.length()).copyTo(0, items, 0, items.length());
        return Math.toIntExact(position + items.length());
    }

    public static int size(int count, TypeMap type) {
        long bytes = type.duplicate().commit().bytes(count);
        if (bytes > Integer.MAX_VALUE) {
            throw ErrorClass.COUNT.error(count + " items take " + bytes + " bytes, which is more than an array holds");
        }
        return (int) bytes;
    }

    /** A packed copy, in new memory. */
    public static Region copyOf(Region data) {
        Region copy = allocate(data.length()).describedAs(data);
        data.copyTo(0, copy, 0, data.length());
        return copy;
    }

    /** New memory, which may be longer than a {@code byte[]} can be. */
    public static Region allocate(long bytes) {
        return Region.of(newArray(Element.LONG, bytes)).narrow(0, bytes);
    }

    /** A copy of all of a buffer's bytes, as an array of {@code element}. */
    public static Object toArray(Object buffer, Element element) {
        Region bytes = Region.of(buffer);
        Object array = newArray(element, bytes.length());
        bytes.copyTo(0, Region.of(array), 0, bytes.length());
        return array;
    }

    /** A new array of {@code element}, with room for {@code bytes}. */
    public static Object newArray(Element element, long bytes) {
        long length = (bytes + element.bytes() - 1) / element.bytes();
        if (length > Integer.MAX_VALUE - Long.BYTES) {
            throw ErrorClass.NO_MEM.error("this call needs a copy of " + bytes + " bytes, which no array holds");
        }
        int n = (int) length;
        return switch (element) {
            case BYTE -> new byte[n];
            case BOOLEAN -> new boolean[n];
            case CHAR -> new char[n];
            case SHORT -> new short[n];
            case INT -> new int[n];
            case LONG -> new long[n];
            case FLOAT -> new float[n];
            case DOUBLE -> new double[n];
        };
    }

    private static Region room(@Nullable Object packed, int position, long bytes) {
        if (position < 0) {
            throw ErrorClass.ARG.error("the position is " + position + "; it must not be negative");
        }
        Region room = Access.RECEIVE.view(new Region(), packed, position, bytes, TypeMap.BYTE);
        if (room.length() < bytes) {
            throw ErrorClass.TRUNCATE.error("the items take " + bytes + " bytes, but the packed buffer has "
                    + room.length() + " from position " + position);
        }
        return room;
    }
}
