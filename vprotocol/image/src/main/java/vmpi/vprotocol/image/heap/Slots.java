package vmpi.vprotocol.image.heap;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.agrona.UnsafeApi;

/** Where some fields lie in an object, or in a class's statics. */
public final class Slots {
    final Field[] referenceFields;
    final long[] references;
    final long[] longs;

    private final long[] primitives;
    private final int[] sizes;
    private final int digest;

    public Slots(List<Field> fields) {
        List<Field> sorted = new ArrayList<>(fields);
        sorted.sort(Comparator.comparing(Field::getName));
        referenceFields =
                sorted.stream().filter(field -> !field.getType().isPrimitive()).toArray(Field[]::new);
        references = Arrays.stream(referenceFields).mapToLong(Slots::offsetOf).toArray();
        digest = sorted.stream()
                .map(field -> field.getName() + field.getType().getName())
                .toList()
                .hashCode();
        sorted.removeIf(field -> !field.getType().isPrimitive());
        primitives = sorted.stream().mapToLong(Slots::offsetOf).toArray();
        longs = sorted.stream()
                .filter(field -> field.getType() == long.class)
                .mapToLong(Slots::offsetOf)
                .toArray();
        sizes = sorted.stream().mapToInt(field -> sizeOf(field.getType())).toArray();
    }

    /** Changes with the fields' names and types. */
    int digest() {
        return digest;
    }

    void writePrimitives(Object base, Output out) {
        for (int i = 0; i < primitives.length; i++) {
            switch (sizes[i]) {
                case Integer.BYTES -> out.writeInt(UnsafeApi.getInt(base, primitives[i]));
                case Long.BYTES -> out.writeLong(UnsafeApi.getLong(base, primitives[i]));
                case Short.BYTES -> out.writeInt(UnsafeApi.getShort(base, primitives[i]));
                default -> out.writeInt(UnsafeApi.getByte(base, primitives[i]));
            }
        }
    }

    void readPrimitives(Object base, Input in) {
        for (int i = 0; i < primitives.length; i++) {
            switch (sizes[i]) {
                case Integer.BYTES -> UnsafeApi.putInt(base, primitives[i], in.readInt());
                case Long.BYTES -> UnsafeApi.putLong(base, primitives[i], in.readLong());
                case Short.BYTES -> UnsafeApi.putShort(base, primitives[i], (short) in.readInt());
                default -> UnsafeApi.putByte(base, primitives[i], (byte) in.readInt());
            }
        }
    }

    static long offsetOf(Field field) {
        return Modifier.isStatic(field.getModifiers())
                ? UnsafeApi.staticFieldOffset(field)
                : UnsafeApi.objectFieldOffset(field);
    }

    private static int sizeOf(Class<?> primitive) {
        return UnsafeApi.arrayIndexScale(primitive.arrayType());
    }
}
