package vmpi.control;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The classes and methods that a class file names. ASM would do, but loading it would slow every start of a job. */
final class ConstantPool {
    private static final int TEXT = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int CLASS = 7;
    private static final int METHOD = 10;
    /** By tag, the length of an entry that is no text. */
    private static final int[] LENGTHS = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    private final Map<Integer, String> texts = new HashMap<>();
    private final Map<Integer, Integer> values = new HashMap<>();
    private final List<Integer> classes = new ArrayList<>();
    private final List<Integer> methods = new ArrayList<>();

    /** Empty if there is no such class file, or it is damaged. */
    static ConstantPool read(ClassLoader loader, String name) {
        ConstantPool pool = new ConstantPool();
        try (InputStream file = loader.getResourceAsStream(name + ".class")) {
            if (file != null) {
                pool.parse(new DataInputStream(new BufferedInputStream(file)));
            }
            return pool;
        } catch (IOException e) {
            return new ConstantPool();
        }
    }

    List<String> classes() {
        List<String> names = new ArrayList<>();
        for (int text : classes) {
            names.add(text(text));
        }
        return names;
    }

    /** The names of the methods that it calls in these classes. */
    List<String> methodsOf(Set<String> owners) {
        List<String> names = new ArrayList<>();
        for (int method : methods) {
            if (owners.contains(text(values.getOrDefault(method >>> 16, 0)))) {
                names.add(text(values.getOrDefault(method & 0xFFFF, 0) >>> 16));
            }
        }
        return names;
    }

    private String text(int index) {
        return texts.getOrDefault(index, "?");
    }

    private void parse(DataInputStream in) throws IOException {
        in.readLong();
        for (int index = 1, count = in.readUnsignedShort(); index < count; index++) {
            int tag = in.readUnsignedByte();
            if (tag == TEXT) {
                texts.put(index, in.readUTF());
            } else if (tag < LENGTHS.length && LENGTHS[tag] > 0) {
                int value = 0;
                for (int i = 0; i < LENGTHS[tag]; i++) {
                    value = value << 8 | in.readUnsignedByte();
                }
                values.put(index, value);
                if (tag == CLASS || tag == METHOD) {
                    (tag == CLASS ? classes : methods).add(value);
                }
                index += tag == LONG || tag == DOUBLE ? 1 : 0;
            } else {
                throw new IOException("an unknown tag");
            }
        }
    }
}
