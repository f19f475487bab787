package vmpi.vprotocol.image.jdk;

import java.io.ObjectStreamClass;
import java.util.List;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.image.heap.Adapter;
import vmpi.vprotocol.image.heap.Recipe;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Obstacle;

/**
 * For {@link ObjectStreamClass}. The JDK keeps one for each class, which is looked up again. An {@code ObjectInputStream} has its own, which
 * describe the classes as they were when it was written. Such a one keeps what the stream has said, and is bound to its class again.
 */
final class SerialDescriptions implements Adapter.Remade {
    private static final List<String> FROM_STREAM = List.of(
            "cl",
            "resolveEx",
            "superDesc",
            "isProxy",
            "name",
            "suid",
            "isEnum",
            "serializable",
            "externalizable",
            "hasBlockExternalData",
            "hasWriteObjectData",
            "fields",
            "primDataSize",
            "numObjFields");

    @Override
    public List<?> recipeOf(Object object) {
        Obstacle.require((Boolean) Jvm.get(object, "initialized"), "it is reading the description of a class");
        return isJdks(object) ? List.of(Jvm.get(object, "cl")) : List.of();
    }

    @Override
    public Object make(Class<?> type, Recipe recipe) {
        return recipe.hasMore() ? ObjectStreamClass.lookupAny(recipe.type()) : UnsafeApi.allocateInstance(type);
    }

    @Override
    public @Nullable Object stateOf(Object object) {
        return isJdks(object)
                ? null
                : FROM_STREAM.stream().map(name -> Jvm.find(object, name)).toArray();
    }

    @Override
    public void finish(Object object, Object state) {
        Object[] parts = (Object[]) state;
        for (int i = 0; i < parts.length; i++) {
            Jvm.set(object, FROM_STREAM.get(i), parts[i]);
        }
        if ((Boolean) parts[3]) {
            Jvm.call(ObjectStreamClass.class, object, "initProxy", parts[0], parts[1], parts[2]);
        } else {
            Jvm.call(ObjectStreamClass.class, object, "initNonProxy", object, parts[0], parts[1], parts[2]);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isJdks(Object description) {
        return Jvm.find(description, "localDesc") == description;
    }
}
