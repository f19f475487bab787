package vmpi.handle;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import vmpi.error.ErrorClass;

/** The attribute keys that one rank has made. A key serves one kind of object. */
public final class Keys {
    public enum Kind {
        COMMUNICATOR,
        DATATYPE,
        WINDOW
    }

    /** Lower keys are predefined. */
    private static final int FIRST = 16;

    private final Map<Integer, Kind> live = new TreeMap<>();
    private int next = FIRST;

    public int create(Kind kind) {
        live.put(next, kind);
        return next++;
    }

    public void free(Kind kind, int key) {
        live.remove(checked(kind, key));
    }

    /** Returns {@code key} if the program has made it for this kind of object, and not freed it. */
    public int checked(Kind kind, int key) {
        if (live.get(key) != kind) {
            String reason = key >= 0 && key < FIRST
                    ? "is predefined"
                    : "was not made for this kind of object, or has been freed";
            throw ErrorClass.KEYVAL.error("attribute key " + key + " " + reason);
        }
        return key;
    }

    public void save(DataOutput out) throws IOException {
        out.writeInt(next);
        out.writeInt(live.size());
        for (Map.Entry<Integer, Kind> entry : live.entrySet()) {
            out.writeInt(entry.getKey());
            out.writeUTF(entry.getValue().name());
        }
    }

    public void restore(DataInput in) throws IOException {
        next = in.readInt();
        live.clear();
        for (int left = in.readInt(); left > 0; left--) {
            live.put(in.readInt(), Kind.valueOf(in.readUTF()));
        }
    }
}
