package vmpi.vprotocol.image.heap;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import vmpi.jit.DontInline;
import vmpi.vprotocol.capture.hooks.Headers;
import vmpi.vprotocol.capture.hooks.Identities;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Mismatch;

/**
 * The objects that every process has for itself, and that an image holds by name. Some are bound to a name. The others are
 * the values of static final fields, named {@code class#field}, or {@code class#field#index} in the caches of small numbers.
 *
 * <p>A table would give each of them an identity hash, which a replay that does not save would not. So the few constants that a
 * class has of its own are kept in a list instead. That covers those whose hashes programs use, such as a {@code ByteOrder}.
 */
public final class Constants {
    private static final String SEPARATOR = "#";

    /** Like the caches of boxes, these arrays are filled as their classes are initialised. */
    private static final Set<String> CACHES = Set.of(
            "java.math.BigInteger#posConst",
            "java.math.BigInteger#negConst",
            "java.math.BigDecimal#ZERO_THROUGH_TEN",
            "java.math.BigDecimal#ZERO_SCALED_BY",
            "java.time.LocalTime#HOURS");

    private static final int MOST_LISTED = 8;

    private record Named(Object object, String name) {}

    private final List<Named> listed = new ArrayList<>();

    private final ClassValue<List<Named>> listedByClass = new ClassValue<>() {
        @Override
        protected List<Named> computeValue(Class<?> type) {
            return new ArrayList<>();
        }
    };

    private final IdentityHashMap<Object, String> names = new IdentityHashMap<>();
    private final Map<String, Object> bound = new HashMap<>();

    public void bind(String name, @Nullable Object object) {
        if (object != null) {
            bound.put(name, object);
            name(object, name);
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

    /** Takes the roots that {@link Survey#addHashes} has added. A constant that has a hash by now may be in a table, and keeps it. */
    public void takeHashes(Iterator<@Nullable Object> roots) {
        ((Map<?, ?>) requireNonNull(roots.next()))
                .forEach((name, hash) -> Headers.offer(resolve((String) name), (Integer) hash));
        roots.next();
    }

    /** The hashes that the listed constants have been given, by name. */
    Map<String, Integer> hashes() {
        Map<String, Integer> hashes = new HashMap<>();
        for (Named constant : listed) {
            int hash = Headers.peek(constant.object());
            if (hash != Headers.NO_HASH && hash != Headers.ELSEWHERE) {
                hashes.put(constant.name(), hash);
            }
        }
        return hashes;
    }

    /** Null for an object that is no constant. {@code hash} is the one that it had before the save. */
    @DontInline
    @SuppressWarnings("ReferenceEquality")
    @Nullable
    String nameOf(Object object, int hash) {
        List<Named> alike = listedByClass.get(object.getClass());
        for (int i = 0; i < alike.size(); i++) {
            if (alike.get(i).object() == object) {
                return alike.get(i).name();
            }
        }
        return hash == Headers.NO_HASH ? null : names.get(object);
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
        name(value, name);
        if (value instanceof Object[] cache && isCache(name)) {
            for (int i = 0; i < cache.length; i++) {
                if (cache[i] != null) {
                    names.putIfAbsent(cache[i], name + SEPARATOR + i);
                }
            }
        }
    }

    private static boolean isCache(String name) {
        return (name.startsWith("java.lang.") && name.endsWith("Cache#cache")) || CACHES.contains(name);
    }

    private void name(Object object, String name) {
        if (nameOf(object, Headers.peek(object)) != null) {
            return;
        }
        List<Named> alike = listedByClass.get(object.getClass());
        if (alike.size() < MOST_LISTED
                && !(object instanceof Enum)
                && !object.getClass().isArray()) {
            Named constant = new Named(object, name);
            alike.add(constant);
            listed.add(constant);
        } else {
            names.put(object, name);
        }
    }

    private static @Nullable Object valueOf(Field field) {
        return UnsafeApi.getReference(field.getDeclaringClass(), Slots.offsetOf(field));
    }
}
