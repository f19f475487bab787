package vmpi.checkpoint;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Array;
import java.nio.Buffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;
import vmpi.pml.Checkpointer;

/** A primitive array, an NIO buffer or a tree of those, whose bytes are stored as they lie in memory. */
final class InPlace implements ProtectedData.Item {
    private final String name;
    private final Object data;

    InPlace(String name, Object data) {
        this.name = name;
        this.data = requireNonNull(data, "data");
        forEachLeaf(data, leaf -> {});
    }

    @Override
    public String shape() {
        return shape(data);
    }

    @Override
    public void write(Checkpointer.Sink out) {
        forEachLeaf(data, out::write);
    }

    @Override
    public void read(Checkpointer.Source in) {
        forEachLeaf(data, in::read);
    }

    private void forEachLeaf(@Nullable Object node, Consumer<Region> action) {
        if (node instanceof Object[] children) {
            for (Object child : children) {
                forEachLeaf(child, action);
            }
        } else if (node instanceof Buffer buffer
                ? !buffer.isReadOnly()
                : node != null && node.getClass().isArray()) {
            action.accept(Region.of(requireNonNull(node)));
        } else if (node != null) {
            throw new IllegalArgumentException("Checkpoint.protect(\"" + name + "\") cannot fill a "
                    + node.getClass().getName() + " in place. Give it a primitive array or a writable NIO buffer, or "
                    + "else a supplier and a consumer.");
        }
    }

    /** Such as {@code 3 x double[10]}; rows that differ are summed up in a hash. */
    private static String shape(@Nullable Object node) {
        if (node instanceof Object[] children) {
            List<String> shapes = Arrays.stream(children).map(InPlace::shape).toList();
            boolean regular = !shapes.isEmpty() && shapes.stream().allMatch(shapes.get(0)::equals);
            return children.length + " x "
                    + (regular ? shapes.get(0) : "rows of pattern " + Integer.toHexString(shapes.hashCode()));
        } else if (node instanceof Buffer buffer) {
            Class<?> type = buffer.getClass();
            while (type.getSuperclass() != Buffer.class) {
                type = type.getSuperclass();
            }
            return type.getSimpleName() + "[" + buffer.capacity() + "]";
        }
        return node == null ? "null" : node.getClass().getComponentType() + "[" + Array.getLength(node) + "]";
    }
}
