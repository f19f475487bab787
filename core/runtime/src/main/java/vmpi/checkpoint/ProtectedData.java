package vmpi.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import vmpi.pml.Checkpointer;

/**
 * What the program has protected. It is stored as the number of items, each one's name and shape, and then each one's
 * contents, in the order of their names.
 */
public final class ProtectedData {
    /** One named piece of the program's state. */
    interface Item {
        /** Its type and size, in words. Contents fit an item with the same shape. */
        String shape();

        void write(Checkpointer.Sink out);

        /** Throws {@link IllegalArgumentException} if the contents do not fit after all. */
        void read(Checkpointer.Source in);
    }

    private final SortedMap<String, Item> items = new TreeMap<>();
    private boolean closed;

    public void protect(String name, Object data) {
        put(name, new InPlace(name, data));
    }

    public <T> void protect(String name, Supplier<? extends T> supplier, Consumer<? super T> consumer) {
        put(name, new Serialized<T>(name, requireNonNull(supplier, "supplier"), requireNonNull(consumer, "consumer")));
    }

    /** No name may be added from now on: a restore would not know it. */
    synchronized void close() {
        closed = true;
    }

    synchronized void write(Checkpointer.Sink out) {
        out.writeLong(items.size());
        items.forEach((name, item) -> {
            out.writeBytes(name.getBytes(UTF_8));
            out.writeBytes(item.shape().getBytes(UTF_8));
        });
        items.values().forEach(item -> item.write(out));
    }

    /** Throws {@link IllegalArgumentException}, before it changes anything, if a name or a shape differs. */
    synchronized void read(Checkpointer.Source in) {
        SortedMap<String, String> shapes = new TreeMap<>();
        for (long left = in.readLong(); left > 0; left--) {
            shapes.put(new String(in.readBytes(), UTF_8), new String(in.readBytes(), UTF_8));
        }
        if (!shapes.keySet().equals(items.keySet())) {
            throw new IllegalArgumentException(
                    "it holds the names " + shapes.keySet() + ", and the program protects " + items.keySet());
        }
        items.forEach((name, item) -> {
            if (!item.shape().equals(shapes.get(name))) {
                throw new IllegalArgumentException("\"" + name + "\" has another type or size: it was saved as "
                        + shapes.get(name) + ", and is now " + item.shape());
            }
        });
        items.values().forEach(item -> item.read(in));
    }

    private synchronized void put(String name, Item item) {
        if (closed && !items.containsKey(name)) {
            throw new IllegalStateException("Checkpoint.protect(\"" + name
                    + "\") is refused: a new name must come before Checkpoint.restore().");
        }
        items.put(requireNonNull(name, "name"), item);
    }
}
