package vmpi.handle;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import vmpi.error.ErrorClass;

/** The name and the attributes that a program has given to one object. Values are kept as serialised copies. */
public final class Labels {
    private static final int NAME_LIMIT = 63;

    private final Keys.Kind kind;
    private final Map<Integer, byte[]> values = new TreeMap<>();
    private String name;

    public Labels(Keys.Kind kind, String name) {
        this.kind = kind;
        this.name = name;
    }

    public String name() {
        return name;
    }

    /** A name that is too long is cut short. */
    public void setName(String newName) {
        name = Arguments.present(newName, "the name").substring(0, Math.min(newName.length(), NAME_LIMIT));
    }

    public void set(Keys keys, int key, @Nullable Object value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        } catch (IOException e) {
            throw ErrorClass.ARG.error("an attribute must be serialisable: " + e);
        }
        values.put(keys.checked(kind, key), bytes.toByteArray());
    }

    /** A new copy of the value, or null if there is none. */
    public @Nullable Object get(Keys keys, int key) {
        byte[] bytes = values.get(keys.checked(kind, key));
        if (bytes == null) {
            return null;
        }
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            return in.readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw ErrorClass.ARG.error("attribute " + key + " cannot be deserialised: " + e);
        }
    }

    public void delete(Keys keys, int key) {
        values.remove(keys.checked(kind, key));
    }

    /** Takes over the attributes of an object that is being duplicated. */
    public void inherit(Labels original) {
        values.putAll(original.values);
    }

    public void save(DataOutput out) throws IOException {
        out.writeUTF(name);
        out.writeInt(values.size());
        for (Map.Entry<Integer, byte[]> entry : values.entrySet()) {
            out.writeInt(entry.getKey());
            out.writeInt(entry.getValue().length);
            out.write(entry.getValue());
        }
    }

    public void restore(DataInput in) throws IOException {
        name = in.readUTF();
        values.clear();
        for (int left = in.readInt(); left > 0; left--) {
            int key = in.readInt();
            byte[] value = new byte[in.readInt()];
            in.readFully(value);
            values.put(key, value);
        }
    }
}
