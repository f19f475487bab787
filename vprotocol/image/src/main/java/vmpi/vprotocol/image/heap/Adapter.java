package vmpi.vprotocol.image.heap;

import java.lang.reflect.Field;
import java.util.List;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;
import vmpi.vprotocol.image.jvm.Obstacle;

/**
 * How the objects of a class are saved if a copy of their fields is not enough. A restore makes every object, then fills
 * in all fields, then calls every {@link #finish}, and then every {@link #start}. The methods that look at a live object
 * may throw {@link Obstacle}.
 */
public interface Adapter {
    /** What {@link #make} needs: strings, numbers, flags, classes, arrays of bytes and lists of those. */
    default List<?> recipeOf(Object object) {
        return List.of();
    }

    default Object make(Class<?> type, Recipe recipe) {
        return UnsafeApi.allocateInstance(type);
    }

    default boolean copies(Field field) {
        return true;
    }

    /** Memory outside the heap that belongs to the object, and is copied with its fields. */
    default @Nullable Region contentsOf(Object object) {
        return null;
    }

    /** Any further objects that are to be saved with it. */
    default @Nullable Object stateOf(Object object) {
        return null;
    }

    /** Comes for each object that had a state. */
    default void finish(Object object, Object state) {}

    /** Comes for the same objects, and may start threads. */
    default void start(Object object, Object state) {}

    /** For objects that are made from their recipe and state alone. */
    interface Remade extends Adapter {
        @Override
        default boolean copies(Field field) {
            return false;
        }
    }
}
