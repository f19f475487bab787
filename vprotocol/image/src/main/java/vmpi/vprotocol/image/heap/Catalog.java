package vmpi.vprotocol.image.heap;

import java.lang.reflect.Modifier;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.image.jvm.Obstacle;

/** What one process has found out about classes. It is kept from one save to the next, and one thread uses it. */
public final class Catalog {
    /** Says which classes an image may hold. */
    public interface Policy {
        /** Null if a copy of the fields is enough. Throws {@link Obstacle} if the class cannot be saved. */
        @Nullable
        Adapter adapterFor(Class<?> type);
    }

    private final Policy policy;
    private int shapeCount;

    private final ClassValue<Shape> shapes = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            ClassRecipes.of(type);
            return new Shape(type, type.isArray() ? null : policy.adapterFor(type), shapeCount++);
        }
    };

    private final ClassValue<Slots> statics = new ClassValue<>() {
        @Override
        protected Slots computeValue(Class<?> type) {
            return new Slots(Arrays.stream(type.getDeclaredFields())
                    .filter(field -> Modifier.isStatic(field.getModifiers()))
                    .toList());
        }
    };

    public Catalog(Policy policy) {
        this.policy = policy;
    }

    Shape shapeOf(Class<?> type) {
        return shapes.get(type);
    }

    Slots staticsOf(Class<?> type) {
        return statics.get(type);
    }
}
