package vmpi.vprotocol.image.heap;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;
import vmpi.vprotocol.capture.hooks.Headers;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Mismatch;

/** Makes the objects that a {@link HeapWriter} has written, and sets the statics. It throws {@link Mismatch}. */
public final class HeapReader {
    private record Unfinished(Adapter adapter, Object object, Object state) {}

    private static final int RECENT_STRINGS = 1 << 15;

    private final @Nullable String[] recentStrings = new String[RECENT_STRINGS];
    private final Catalog catalog;
    private final Constants constants;
    private final Input in;
    private final BitSet named = new BitSet();
    private final List<Unfinished> unfinished = new ArrayList<>();
    private @Nullable Shape[] shapes = {};
    private @Nullable Object[] objects = {};

    public HeapReader(Catalog catalog, Constants constants, Input in) {
        this.catalog = catalog;
        this.constants = constants;
        this.in = in;
    }

    /** Returns the roots, in the order in which they were added. */
    public Iterator<@Nullable Object> read() {
        objects = new Object[in.readInt() + 1];
        for (int number = 1; number < objects.length; number++) {
            objects[number] = make(number);
        }
        for (int number = 1; number < objects.length; number++) {
            if (!named.get(number)) {
                fill(requireNonNull(objects[number]));
            }
        }
        for (int left = in.readInt(); left > 0; left--) {
            Class<?> type = Jvm.type(in.readText());
            UnsafeApi.ensureClassInitialized(type);
            readFields(type, checked(type, catalog.staticsOf(type)));
        }
        List<@Nullable Object> roots = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            roots.add(objects[in.readInt()]);
        }
        unfinished.forEach(each -> each.adapter().finish(each.object(), each.state()));
        unfinished.forEach(each -> each.adapter().start(each.object(), each.state()));
        return roots.iterator();
    }

    private Object make(int number) {
        int shapeNumber = in.readInt();
        if (shapeNumber == HeapWriter.CONSTANT) {
            named.set(number);
            return constant();
        }
        Shape shape = shape(shapeNumber);
        int hash = in.readInt();
        Object made = switch (shape.kind) {
            case STRING ->
                in.readInt() == 0 ? sharing(in.readText()) : in.readText().intern();
            case FIELDS ->
                shape.adapter == null
                        ? ClassRecipes.allocate(shape.type)
                        : shape.adapter.make(shape.type, Recipe.read(in));
            case PRIMITIVE_ARRAY, OBJECT_ARRAY -> Array.newInstance(shape.type.getComponentType(), in.readInt());
        };
        if (hash != Headers.NO_HASH && !(made instanceof Class)) {
            Headers.offer(made, hash);
        }
        return made;
    }

    /** Equal strings may have shared their bytes, as with {@code -XX:+UseStringDeduplication}, and fit the heap only so. */
    @SuppressWarnings("StringConstructor")
    private String sharing(String text) {
        int slot = text.hashCode() & (RECENT_STRINGS - 1);
        String earlier = recentStrings[slot];
        if (earlier != null && earlier.equals(text)) {
            return new String(earlier);
        }
        recentStrings[slot] = text;
        return text;
    }

    /** The program's tables may hold it under its old hash, which counts for more than a cache of the new JVM's. */
    private Object constant() {
        int hash = in.readInt();
        String name = in.readText();
        Object constant = constants.resolve(name);
        if (hash == Headers.NO_HASH) {
            return constant;
        }
        int own = Headers.offer(constant, hash);
        if (!(constant instanceof Enum)) {
            Headers.replace(constant, own, hash);
        } else if (own != hash) {
            throw new Mismatch("the JVM has started in another way, and has given " + name + " another hash");
        }
        return constant;
    }

    private Shape shape(int number) {
        if (number >= shapes.length) {
            shapes = Arrays.copyOf(shapes, 2 * number + 1);
        }
        Shape shape = shapes[number];
        if (shape == null) {
            shape = catalog.shapeOf(Recipe.read(in).type());
            checked(shape.type, shape.slots);
            shapes[number] = shape;
        }
        return shape;
    }

    private Slots checked(Class<?> type, Slots slots) {
        if (in.readInt() != slots.digest()) {
            throw new Mismatch("the fields of " + type.getName() + " have changed");
        }
        return slots;
    }

    private void fill(Object object) {
        Shape shape = catalog.shapeOf(object.getClass());
        readFields(object, shape.slots);
        if (shape.kind == Shape.Kind.PRIMITIVE_ARRAY) {
            in.read(object, shape.firstElement, shape.elementBytes * Array.getLength(object));
        } else if (object instanceof Object[] array) {
            for (int i = 0; i < array.length; i++) {
                array[i] = objects[in.readInt()];
            }
        } else if (shape.adapter != null) {
            Region contents = shape.adapter.contentsOf(object);
            if (contents != null) {
                in.read(contents);
            }
            Object state = objects[in.readInt()];
            if (state != null) {
                unfinished.add(new Unfinished(shape.adapter, object, state));
            }
        }
    }

    private void readFields(Object base, Slots slots) {
        slots.readPrimitives(base, in);
        for (long offset : slots.references) {
            UnsafeApi.putReference(base, offset, objects[in.readInt()]);
        }
    }
}
