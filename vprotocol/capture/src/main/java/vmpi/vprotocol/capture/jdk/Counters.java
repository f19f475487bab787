package vmpi.vprotocol.capture.jdk;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.Buffer;
import java.nio.charset.CharsetEncoder;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.capture.files.FileName;

/**
 * The counters that writers keep about their file, such as the length that decides when a logger rolls it. They are
 * stored as a count, and for each its field's path and its value, as {@link DataOutput} writes them.
 */
final class Counters {
    private static final int DEEPEST = 5;

    /** Is shown each counter, and returns its new value. */
    private interface Visitor {
        long visit(String name, long value);
    }

    private Counters() {}

    /** Changes whenever a reader moves on, even within its buffer. */
    static long sum(Object reader) {
        long sum = 0;
        for (Fields.Scalar field : Fields.of(reader).scalars()) {
            sum = FileName.mix(sum, field.get(reader));
        }
        for (Fields.Reference field : Fields.of(reader).references()) {
            sum = field.get(reader) instanceof Buffer buffer ? FileName.mix(sum, buffer.position()) : sum;
        }
        return sum;
    }

    static byte[] save(List<Object> owners) {
        Map<String, Long> values = new TreeMap<>();
        visit(owners, (name, value) -> {
            values.put(name, value);
            return value;
        });
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeInt(values.size());
            for (Map.Entry<String, Long> counter : values.entrySet()) {
                out.writeUTF(counter.getKey());
                out.writeLong(counter.getValue());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static void restore(List<Object> owners, byte[] saved) {
        Map<String, Long> values = new HashMap<>();
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(saved))) {
            for (int left = in.readInt(); left > 0; left--) {
                values.put(in.readUTF(), in.readLong());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        visit(owners, values::getOrDefault);
    }

    /** Objects of one class are told apart by their order. */
    private static void visit(List<Object> owners, Visitor visitor) {
        Map<String, Integer> counts = new HashMap<>();
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Object owner : owners) {
            String type = owner.getClass().getName();
            visit(owner, type + "#" + counts.merge(type, 1, Integer::sum), DEEPEST, seen, visitor);
        }
    }

    private static void visit(Object owner, String way, int depth, Set<Object> seen, Visitor visitor) {
        if (depth == 0 || !seen.add(owner)) {
            return;
        }
        for (Fields.Scalar field : Fields.of(owner).scalars()) {
            if (isCounter(owner, field)) {
                field.set(owner, visitor.visit(way + "." + field.name(), field.get(owner)));
            }
        }
        for (Fields.Reference field : Fields.of(owner).references()) {
            Object part = field.get(owner);
            String name = way + "." + field.name();
            if (part instanceof AtomicLong count) {
                count.set(visitor.visit(name, count.get()));
            } else if (part instanceof LongAdder count) {
                count.add(visitor.visit(name, count.sum()) - count.sum());
            } else if (part instanceof Object[] parts) {
                for (int i = 0; i < parts.length; i++) {
                    visitPart(parts[i], name + i, depth, seen, visitor);
                }
            } else {
                visitPart(part, name, depth, seen, visitor);
            }
        }
    }

    private static void visitPart(@Nullable Object part, String way, int depth, Set<Object> seen, Visitor visitor) {
        if (part instanceof CharsetEncoder
                || (part != null
                        && Loggers.isOfALogger(part)
                        && decidesRolling(part.getClass().getName()))) {
            visit(part, way, depth - 1, seen, visitor);
        }
    }

    private static boolean decidesRolling(String type) {
        return (type.contains(".rolling.") && !type.endsWith("Appender")) || type.endsWith("InvocationGate");
    }

    /**
     * In {@code java.io}'s own classes, all other fields describe a buffer, which is empty after a flush and may differ
     * in size.
     */
    private static boolean isCounter(Object owner, Fields.Scalar field) {
        return !field.ofTheJdk()
                || field.name().equals("written")
                || (owner instanceof CharsetEncoder && field.type() == boolean.class);
    }
}
