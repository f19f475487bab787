package vmpi.vprotocol.capture.jdk;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/**
 * The instance fields of a class and its superclasses, whatever their access, in the order of their names.
 *
 * @param scalars the flags and whole numbers that are not final
 */
record Fields(List<Scalar> scalars, List<Reference> references) {
    private static final ClassValue<Fields> OF_CLASS = new ClassValue<>() {
        @Override
        protected Fields computeValue(Class<?> type) {
            return collect(type);
        }
    };

    record Scalar(String name, Class<?> type, boolean ofTheJdk, long offset) {
        long get(Object owner) {
            if (type == boolean.class) {
                return UnsafeApi.getBoolean(owner, offset) ? 1 : 0;
            }
            return type == int.class ? UnsafeApi.getInt(owner, offset) : UnsafeApi.getLong(owner, offset);
        }

        void set(Object owner, long value) {
            if (type == boolean.class) {
                UnsafeApi.putBoolean(owner, offset, value != 0);
            } else if (type == int.class) {
                UnsafeApi.putInt(owner, offset, (int) value);
            } else {
                UnsafeApi.putLong(owner, offset, value);
            }
        }
    }

    record Reference(String name, boolean ofTheJdk, long offset) {
        @Nullable
        Object get(Object owner) {
            return UnsafeApi.getReference(owner, offset);
        }
    }

    static Fields of(Object object) {
        return OF_CLASS.get(object.getClass());
    }

    private static Fields collect(Class<?> type) {
        Map<String, Scalar> scalars = new TreeMap<>();
        Map<String, Reference> references = new TreeMap<>();
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            boolean ofTheJdk = owner.getClassLoader() == null;
            for (Field field : declared(owner)) {
                Class<?> kind = field.getType();
                String name = field.getName() + "@" + owner.getName();
                if (!kind.isPrimitive()) {
                    references.put(name, new Reference(field.getName(), ofTheJdk, UnsafeApi.objectFieldOffset(field)));
                } else if (!Modifier.isFinal(field.getModifiers())
                        && (kind == boolean.class || kind == int.class || kind == long.class)) {
                    scalars.put(name, new Scalar(field.getName(), kind, ofTheJdk, UnsafeApi.objectFieldOffset(field)));
                }
            }
        }
        return new Fields(List.copyOf(scalars.values()), List.copyOf(references.values()));
    }

    /** A library's class may have a field whose type is not on the class path. */
    private static List<Field> declared(Class<?> type) {
        try {
            return Arrays.stream(type.getDeclaredFields())
                    .filter(field -> !Modifier.isStatic(field.getModifiers()))
                    .toList();
        } catch (NoClassDefFoundError optionalDependency) {
            return List.of();
        }
    }
}
