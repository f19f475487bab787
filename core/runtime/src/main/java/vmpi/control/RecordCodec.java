package vmpi.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.HashMap;
import java.util.Map;

/**
 * Encodes the records of a sealed interface as the record's simple name and then its components. Both ends run from
 * one jar, and nothing is stored, so there is no version.
 */
final class RecordCodec {
    private RecordCodec() {}

    static void write(Object message, DataOutputStream out) throws IOException {
        try {
            out.writeUTF(message.getClass().getSimpleName());
            for (RecordComponent component : message.getClass().getRecordComponents()) {
                writeValue(component.getAccessor().invoke(message), out);
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(e);
        }
    }

    static <T> T read(Class<T> family, DataInputStream in) throws IOException {
        try {
            Class<? extends T> type =
                    Class.forName(family.getName() + "$" + in.readUTF()).asSubclass(family);
            Constructor<?> constructor = type.getConstructors()[0];
            Object[] values = new Object[constructor.getParameterCount()];
            for (int i = 0; i < values.length; i++) {
                values[i] = readValue(constructor.getParameterTypes()[i], in);
            }
            return family.cast(constructor.newInstance(values));
        } catch (ReflectiveOperationException e) {
            throw new IOException("not a " + family.getSimpleName(), e);
        }
    }

    private static void writeValue(Object value, DataOutputStream out) throws IOException {
        if (value instanceof Number number) {
            out.writeLong(number.longValue());
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (value instanceof String text) {
            byte[] bytes = text.getBytes(UTF_8);
            out.writeInt(bytes.length);
            out.write(bytes);
        } else if (value instanceof byte[] bytes) {
            out.writeInt(bytes.length);
            out.write(bytes);
        } else if (value instanceof Record) {
            write(value, out);
        } else if (value instanceof Map<?, ?> map) {
            out.writeInt(map.size());
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                writeValue(entry.getKey(), out);
                writeValue(entry.getValue(), out);
            }
        } else {
            out.writeInt(Array.getLength(value));
            for (int i = 0; i < Array.getLength(value); i++) {
                writeValue(Array.get(value, i), out);
            }
        }
    }

    private static Object readValue(Class<?> type, DataInputStream in) throws IOException {
        if (type == long.class) {
            return in.readLong();
        } else if (type == int.class) {
            return (int) in.readLong();
        } else if (type == boolean.class) {
            return in.readBoolean();
        } else if (type.isSealed() || type.isRecord()) {
            Class<?> family = type.isSealed() ? type : type.getEnclosingClass();
            return read(family, in);
        }
        int length = in.readInt();
        if (length < 0 || length > in.available()) {
            throw new IOException("a length of " + length + " exceeds its frame");
        } else if (type == String.class) {
            return new String(in.readNBytes(length), UTF_8);
        } else if (type == byte[].class) {
            return in.readNBytes(length);
        } else if (type == Map.class) {
            Map<Object, Object> map = new HashMap<>();
            for (int i = 0; i < length; i++) {
                map.put(readValue(String.class, in), readValue(String.class, in));
            }
            return map;
        }
        Object array = Array.newInstance(type.getComponentType(), length);
        for (int i = 0; i < length; i++) {
            Array.set(array, i, readValue(type.getComponentType(), in));
        }
        return array;
    }
}
