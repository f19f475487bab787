package vmpi.vprotocol.image.heap;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import vmpi.jit.DontInline;
import vmpi.vprotocol.capture.hooks.Identities;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Mismatch;

/**
 * The objects that every process has for itself, and that an image holds by name. Some are bound to a name. The others are
 * the values of static final fields, named {@code class#field}, or {@code class#field#index} in the caches of boxes.
 */
public final class Constants {
    private static final String SEPARATOR = "#";

    private final IdentityHashMap<Object, String> names = new IdentityHashMap<>();
    private final Map<String, Object> bound = new HashMap<>();

    public void bind(String name, @Nullable Object object) {
        if (object != null) {
            bound.put(name, object);
            names.put(object, name);
        }
    }

    /** Adds the static final fields of a class that has been initialised. */
    public void learn(Class<?> type) {
        for (Field field : type.getDeclaredFields()) {
            int modifiers = field.getModifiers();
            if (Modifier.isStatic(modifiers)
                    && Modifier.isFinal(modifiers)
                    && !field.getType().isPrimitive()) {
                add(type.getName() + SEPARATOR + field.getName(), valueOf(field));
            }
        }
    }

    /** Null for any other object. One without an identity hash is never a constant, and is given one if it is asked for. */
    @DontInline
    public @Nullable String nameOf(Object object) {
        return names.get(object);
    }

    Object resolve(String name) {
        Object found = bound.get(name);
        if (found != null) {
            return found;
        }
        String[] parts = name.split(SEPARATOR, -1);
        if (parts.length == 1) {
            throw new Mismatch("this process has no " + name);
        }
        Class<?> owner = Jvm.type(parts[0]);
        UnsafeApi.ensureClassInitialized(owner);
        Object value = requireNonNull(valueOf(Jvm.field(owner, parts[1])));
        return parts.length == 2 ? value : ((Object[]) value)[Integer.parseInt(parts[2])];
    }

    private void add(String name, @Nullable Object value) {
        if (value == null || value instanceof String || value instanceof Class) {
            return;
        }
        if (value instanceof Enum) {
            // Its hash comes from its name, whoever asks first.
            Identities.fix(value);
        }
        names.putIfAbsent(value, name);
        if (value instanceof Object[] boxes && name.startsWith("java.lang.") && name.endsWith("Cache#cache")) {
            for (int i = 0; i < boxes.length; i++) {
                names.putIfAbsent(boxes[i], name + SEPARATOR + i);
            }
        }
    }

    private static @Nullable Object valueOf(Field field) {
        return UnsafeApi.getReference(field.getDeclaringClass(), Slots.offsetOf(field));
    }
}
