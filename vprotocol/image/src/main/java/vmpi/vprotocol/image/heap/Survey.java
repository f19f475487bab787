package vmpi.vprotocol.image.heap;

import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import vmpi.jit.DontInline;
import vmpi.memory.Region;
import vmpi.vprotocol.image.jvm.Obstacle;

/**
 * All the objects that can be reached from some roots, found breadth first, so that a long chain needs no stack. It finds
 * every {@link Obstacle} before a byte is written. Nothing may change the objects until it is closed.
 */
public final class Survey implements AutoCloseable {
    private static final int LONGEST_PATH = 8;

    /** What an object's {@link Adapter} has said of it. */
    record Adapted(List<?> recipe, @Nullable Object state) {}

    final Catalog catalog;
    final Constants constants;
    final ObjectTable table = new ObjectTable();
    final BitSet named = new BitSet();

    /** In the order of the objects' numbers. */
    final List<Adapted> adapted = new ArrayList<>();

    final List<@Nullable Object> roots = new ArrayList<>();
    final List<Class<?>> withStatics = new ArrayList<>();

    /** A string or a static field for each root. The parent of a root is minus its place here. */
    private final List<Object> origins = new ArrayList<>();

    private int visited;

    public Survey(Catalog catalog, Constants constants) {
        this.catalog = catalog;
        this.constants = constants;
    }

    /** Adds a root. {@code origin} names it to the user, as in "a variable of Main.run". */
    public void addRoot(String origin, @Nullable Object root) {
        roots.add(root);
        reach(root, origin);
    }

    /** Adds two roots for the hashes of objects that the program can get again without keeping them. See {@link Constants#takeHashes}. */
    public void addHashes() {
        addRoot("the JVM", constants.hashes());
        addRoot("a lambda", LambdaIdentities.withHashes());
    }

    /** Adds the static fields of a class that has been initialised. */
    public void addStatics(Class<?> type) {
        ClassRecipes.of(type);
        Slots slots = catalog.staticsOf(type);
        withStatics.add(type);
        for (int i = 0; i < slots.references.length; i++) {
            reach(UnsafeApi.getReference(type, slots.references[i]), slots.referenceFields[i]);
        }
    }

    /** Follows all references. */
    public void complete() {
        try {
            while (visited < table.count()) {
                if (!named.get(++visited)) {
                    visit(table.get(visited), visited);
                }
            }
        } catch (RuntimeException | LinkageError e) {
            throw new Obstacle(Obstacle.of(e).getMessage() + ", at " + pathTo(visited));
        }
    }

    /** Comes after {@link #complete}. Throws {@link Obstacle} if a number points into a direct buffer. */
    public void requireNoAddresses() {
        Addresses addresses = new Addresses();
        for (int number = 1; number <= table.count(); number++) {
            Object object = table.get(number);
            Adapter adapter = named.get(number) ? null : catalog.shapeOf(object.getClass()).adapter;
            Region contents = adapter == null ? null : adapter.contentsOf(object);
            if (contents != null) {
                addresses.add(contents);
            }
        }
        if (addresses.isEmpty()) {
            return;
        }
        String reason = "it holds the address of a direct buffer, at ";
        for (Class<?> type : withStatics) {
            if (addresses.includeAny(type, catalog.staticsOf(type))) {
                throw new Obstacle(reason + "a static field of " + shortName(type));
            }
        }
        for (int number = 1; number <= table.count(); number++) {
            if (!named.get(number) && holdsAny(table.get(number), addresses)) {
                throw new Obstacle(reason + pathTo(number));
            }
        }
    }

    /** The adapter of a {@link Region} sets its address right. */
    private boolean holdsAny(Object object, Addresses addresses) {
        return object instanceof long[] numbers
                ? addresses.includeAny(numbers)
                : !(object instanceof Region) && addresses.includeAny(object, catalog.shapeOf(object.getClass()).slots);
    }

    public void write(Output out) {
        new HeapWriter(this, out).write();
    }

    @Override
    public void close() {
        table.close();
    }

    private void reach(@Nullable Object root, Object origin) {
        if (root != null) {
            origins.add(origin);
            reach(root, 1 - origins.size());
        }
    }

    private void reach(@Nullable Object object, int parent) {
        if (object != null) {
            int bits = ObjectTable.hashBitsOf(object);
            if (table.find(object, bits) == ObjectTable.ABSENT) {
                int number = table.add(object, bits, parent);
                if (constants.nameOf(object, bits) != null) {
                    named.set(number);
                }
            }
        }
    }

    private void visit(Object object, int number) {
        Shape shape = catalog.shapeOf(object.getClass());
        if (shape.adapter != null) {
            Adapted said = new Adapted(shape.adapter.recipeOf(object), shape.adapter.stateOf(object));
            requireNamed(said.recipe());
            adapted.add(said);
            reach(said.state(), number);
        }
        for (long offset : shape.slots.references) {
            reach(UnsafeApi.getReference(object, offset), number);
        }
        if (shape.kind == Shape.Kind.OBJECT_ARRAY) {
            for (Object element : (Object[]) object) {
                reach(element, number);
            }
        }
    }

    @DontInline
    private static void requireNamed(List<?> recipe) {
        for (Object value : recipe) {
            if (value instanceof Class<?> type) {
                ClassRecipes.of(type);
            } else if (value instanceof List<?> list) {
                requireNamed(list);
            }
        }
    }

    /** Such as "the static field Main.peers > ArrayList.elementData > [2] > Peer.socket". */
    private String pathTo(int number) {
        ArrayDeque<String> steps = new ArrayDeque<>();
        int skipped = 0;
        int child = number;
        for (int parent; (parent = table.parentOf(child)) > 0; child = parent) {
            if (steps.size() < LONGEST_PATH || table.parentOf(parent) <= 0) {
                steps.addFirst(step(table.get(parent), table.get(child)));
            } else if (skipped++ == 0) {
                steps.addFirst("...");
            }
        }
        Object origin = origins.get(-table.parentOf(child));
        steps.addFirst(origin instanceof Field field ? "the static field " + describe(field) : origin.toString());
        return String.join(" > ", steps);
    }

    @SuppressWarnings("ReferenceEquality")
    private String step(Object from, Object to) {
        Slots slots = catalog.shapeOf(from.getClass()).slots;
        for (int i = 0; i < slots.references.length; i++) {
            if (UnsafeApi.getReference(from, slots.references[i]) == to) {
                return describe(slots.referenceFields[i]);
            }
        }
        for (int i = 0; from instanceof Object[] array && i < array.length; i++) {
            if (array[i] == to) {
                return "[" + i + "]";
            }
        }
        return shortName(from.getClass());
    }

    private static String describe(Field field) {
        return shortName(field.getDeclaringClass()) + "." + field.getName();
    }

    private static String shortName(Class<?> type) {
        return type.isHidden()
                ? "lambda"
                : type.getName().substring(type.getName().lastIndexOf('.') + 1);
    }
}
