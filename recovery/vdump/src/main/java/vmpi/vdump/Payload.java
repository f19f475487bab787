package vmpi.vdump;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import vmpi.mca.ConfigurationException;
import vmpi.memory.Element;
import vmpi.memory.Region;
import vmpi.vprotocol.log.MessageRecord;
import vmpi.vprotocol.store.JournalReader;

/** The first elements of a logged message. */
record Payload(Element element, long count, List<Object> first) {
    private static final int MOST_VALUES = 1 << 20;

    static Payload read(JournalReader entry, int values) {
        if (values < 0 || values > MOST_VALUES) {
            throw new ConfigurationException("--values is " + values + "; expected 0 to " + MOST_VALUES + ".");
        }
        Element element = MessageRecord.element(entry);
        long count = MessageRecord.length(entry) / element.bytes();
        byte[] start = new byte[(int) Math.min(count, values) * element.bytes()];
        MessageRecord.readPayload(entry, Region.of(start));
        List<Object> first = new ArrayList<>();
        for (ByteBuffer bytes = ByteBuffer.wrap(start).order(ByteOrder.nativeOrder()); bytes.hasRemaining(); ) {
            first.add(next(element, bytes));
        }
        return new Payload(element, count, first);
    }

    String type() {
        return element.name().toLowerCase(Locale.ROOT);
    }

    /** Characters appear as their codes, and numbers that JSON lacks as strings. */
    String json() {
        return first.stream()
                .map(value -> value instanceof Character c ? Integer.valueOf(c) : value)
                .map(value -> value instanceof Number n && !Double.isFinite(n.doubleValue())
                        ? "\"" + n + "\""
                        : value.toString())
                .collect(Collectors.joining(",", "[", "]"));
    }

    @Override
    public String toString() {
        String shown = element == Element.CHAR
                ? first.stream()
                        .map(Object::toString)
                        .collect(Collectors.joining("", "\"", "\""))
                        .replace("\n", "\\n")
                : first.stream().map(Object::toString).collect(Collectors.joining(" "));
        return (type() + "[" + count + "] " + shown + (first.size() < count ? " ..." : "")).strip();
    }

    private static Object next(Element element, ByteBuffer bytes) {
        return switch (element) {
            case BYTE -> bytes.get();
            case BOOLEAN -> bytes.get() != 0;
            case CHAR -> bytes.getChar();
            case SHORT -> bytes.getShort();
            case INT -> bytes.getInt();
            case LONG -> bytes.getLong();
            case FLOAT -> bytes.getFloat();
            case DOUBLE -> bytes.getDouble();
        };
    }
}
