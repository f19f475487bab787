package vmpi.vprotocol.image.jdk;

import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import vmpi.vprotocol.image.heap.Adapter;
import vmpi.vprotocol.image.jvm.Jvm;

/** The adapter of a class that is copied but for some fields, which are null after a restore unless a subclass sets them. */
class Without implements Adapter {
    private final String owner;
    private final List<String> fields;

    Without(String owner, String... fields) {
        this.owner = owner;
        this.fields = List.of(fields);
    }

    final void addTo(Map<String, Adapter> adapters) {
        adapters.put(owner, this);
    }

    @Override
    public final boolean copies(Field field) {
        return !field.getDeclaringClass().getName().equals(owner) || !fields.contains(field.getName());
    }

    /** Gives an object those fields from a new one. Not every JDK has them all. */
    final void borrow(Object object, Object donor) {
        for (Field field : Jvm.type(owner).getDeclaredFields()) {
            if (!copies(field)) {
                Jvm.write(field, object, Jvm.read(field, donor));
            }
        }
    }
}
