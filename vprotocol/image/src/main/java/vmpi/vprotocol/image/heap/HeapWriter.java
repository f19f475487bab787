package vmpi.vprotocol.image.heap;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Array;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import vmpi.jit.DontInline;
import vmpi.memory.Region;
import vmpi.vprotocol.image.jvm.Obstacle;

/**
 * Writes a {@link Survey}. A reference is an object's number, or 0 for null.
 *
 * <pre>
 * the number of objects, and for each:
 *     the number of its shape, or -1 for a constant; after a shape's first use, its class and the digest of its fields
 *     its identity hash, or 0
 *     a constant's name; an array's length; whether a string is interned, and its text; or an adapter's recipe
 * for each object but the constants: its primitive fields, its references or elements, and an adapter's contents and state
 * the number of classes with statics, and for each: its name, its digest, its primitive fields and its references
 * the number of roots, and each
 * </pre>
 */
final class HeapWriter {
    static final int CONSTANT = -1;

    private final Survey survey;
    private final ObjectTable table;
    private final Output out;
    private final BitSet shapesWritten = new BitSet();

    HeapWriter(Survey survey, Output out) {
        this.survey = survey;
        this.table = survey.table;
        this.out = out;
    }

    void write() {
        out.writeInt(table.count());
        Iterator<Survey.Adapted> adapted = survey.adapted.iterator();
        for (int number = 1; number <= table.count(); number++) {
            writeHead(number, adapted);
        }
        adapted = survey.adapted.iterator();
        for (int number = 1; number <= table.count(); number++) {
            if (!survey.named.get(number)) {
                writeBody(table.get(number), adapted);
            }
        }
        out.writeInt(survey.withStatics.size());
        for (Class<?> type : survey.withStatics) {
            Slots slots = survey.catalog.staticsOf(type);
            out.writeText(type.getName()).writeInt(slots.digest());
            writeFields(type, slots);
        }
        out.writeInt(survey.roots.size());
        survey.roots.forEach(this::writeReference);
    }

    private void writeHead(int number, Iterator<Survey.Adapted> adapted) {
        Object object = table.get(number);
        if (survey.named.get(number)) {
            out.writeInt(CONSTANT).writeInt(table.hashOf(number));
            out.writeText(requireNonNull(survey.constants.nameOf(object, table.hashOf(number))));
            return;
        }
        Shape shape = survey.catalog.shapeOf(object.getClass());
        out.writeInt(shape.number);
        if (!shapesWritten.get(shape.number)) {
            shapesWritten.set(shape.number);
            Recipe.write(List.of(shape.type), out);
            out.writeInt(shape.slots.digest());
        }
        out.writeInt(table.hashOf(number));
        if (object instanceof String text) {
            out.writeInt(isInterned(text) ? 1 : 0).writeText(text);
        } else if (shape.kind != Shape.Kind.FIELDS) {
            out.writeInt(Array.getLength(object));
        } else if (shape.adapter != null) {
            Recipe.write(adapted.next().recipe(), out);
        }
    }

    private void writeBody(Object object, Iterator<Survey.Adapted> adapted) {
        Shape shape = survey.catalog.shapeOf(object.getClass());
        writeFields(object, shape.slots);
        if (shape.kind == Shape.Kind.PRIMITIVE_ARRAY) {
            out.write(object, shape.firstElement, shape.elementBytes * Array.getLength(object));
        } else if (shape.kind == Shape.Kind.OBJECT_ARRAY) {
            for (Object element : (Object[]) object) {
                writeReference(element);
            }
        } else if (shape.adapter != null) {
            Region contents = shape.adapter.contentsOf(object);
            if (contents != null) {
                out.write(contents);
            }
            writeReference(adapted.next().state());
        }
    }

    private void writeFields(Object base, Slots slots) {
        slots.writePrimitives(base, out);
        for (long offset : slots.references) {
            writeReference(UnsafeApi.getReference(base, offset));
        }
    }

    private void writeReference(@Nullable Object object) {
        int number = object == null ? 0 : table.find(object, ObjectTable.hashBitsOf(object));
        Obstacle.require(object == null || number != ObjectTable.ABSENT, "the heap has changed during the save");
        out.writeInt(number);
    }

    /** A literal must still equal itself by {@code ==}. The copy keeps the question from interning the program's string. */
    @SuppressWarnings({"ReferenceEquality", "StringConstructor"})
    @DontInline
    private static boolean isInterned(String text) {
        return new String(text).intern() == text;
    }
}
