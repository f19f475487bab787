package vmpi.vprotocol.image.heap;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/** How the objects of one class are saved. */
final class Shape {
    enum Kind {
        FIELDS,
        STRING,
        PRIMITIVE_ARRAY,
        OBJECT_ARRAY
    }

    final Class<?> type;
    final Kind kind;
    final @Nullable Adapter adapter;
    final Slots slots;

    /** Its place in its {@link Catalog}. */
    final int number;

    /** Of a primitive array. */
    final long firstElement;

    final long elementBytes;

    Shape(Class<?> type, @Nullable Adapter adapter, int number) {
        this.type = type;
        this.adapter = adapter;
        this.number = number;
        this.kind = kindOf(type);
        this.slots = new Slots(kind == Kind.FIELDS ? copiedFields(type, adapter) : List.of());
        this.firstElement = type.isArray() ? UnsafeApi.arrayBaseOffset(type) : 0;
        this.elementBytes = type.isArray() ? UnsafeApi.arrayIndexScale(type) : 0;
    }

    private static Kind kindOf(Class<?> type) {
        if (type.isArray()) {
            return type.getComponentType().isPrimitive() ? Kind.PRIMITIVE_ARRAY : Kind.OBJECT_ARRAY;
        }
        return type == String.class ? Kind.STRING : Kind.FIELDS;
    }

    private static List<Field> copiedFields(Class<?> type, @Nullable Adapter adapter) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && (adapter == null || adapter.copies(field))) {
                    fields.add(field);
                }
            }
        }
        return fields;
    }
}
