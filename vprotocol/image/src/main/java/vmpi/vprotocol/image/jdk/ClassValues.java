package vmpi.vprotocol.image.jdk;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.image.jvm.Jvm;

/** A {@link ClassValue} keeps its values in the classes. Its state is each class that has one, and that value, by turns. */
final class ClassValues extends Without {
    private static final long VALUES = UnsafeApi.objectFieldOffset(Class.class, "classValueMap");
    private static final List<Class<?>> PRIMITIVES = List.of(
            boolean.class,
            byte.class,
            char.class,
            short.class,
            int.class,
            long.class,
            float.class,
            double.class,
            void.class);

    private final Supplier<Stream<Class<?>>> loaded;

    ClassValues(Supplier<Stream<Class<?>>> loaded) {
        super(ClassValue.class.getName(), "hashCodeForCache", "identity", "version");
        this.loaded = loaded;
    }

    @Override
    public Object stateOf(Object object) {
        Object key = Jvm.read(Jvm.field(ClassValue.class, "identity"), object);
        List<@Nullable Object> values = new ArrayList<>();
        Stream.concat(PRIMITIVES.stream(), loaded.get()).forEach(type -> addValueOf(type, key, values));
        return values.toArray();
    }

    @Override
    public void finish(Object object, Object state) {
        borrow(object, new Unused());
        Jvm.call(ClassValue.class, object, "bumpVersion");
        Object[] values = (Object[]) state;
        for (int i = 0; i < values.length; i += 2) {
            Jvm.call(ClassValue.class, object, "put", values[i], values[i + 1]);
        }
    }

    /** Looking the key up would give it a hash. A value that has been removed may have left a token. */
    @SuppressWarnings("ReferenceEquality")
    private static void addValueOf(Class<?> type, @Nullable Object key, List<@Nullable Object> values) {
        if (UnsafeApi.getReference(type, VALUES) instanceof Map<?, ?> entries) {
            synchronized (entries) {
                entries.forEach((other, entry) -> {
                    if (other == key && Jvm.has(entry.getClass(), "value")) {
                        values.add(type);
                        values.add(Jvm.find(entry, "value"));
                    }
                });
            }
        }
    }

    private static final class Unused extends ClassValue<Object> {
        @Override
        protected Object computeValue(Class<?> type) {
            return type;
        }
    }
}
