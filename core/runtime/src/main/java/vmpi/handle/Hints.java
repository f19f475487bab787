package vmpi.handle;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import vmpi.error.ErrorClass;

/** MPI's info object: keys and values, in the order in which the keys were first set. */
public final class Hints {
    private static final int KEY_LIMIT = 35;
    private static final int VALUE_LIMIT = 255;

    private final Map<String, String> entries = new LinkedHashMap<>();

    public void set(String key, String value) {
        checkLength(value, VALUE_LIMIT, ErrorClass.INFO_VALUE, "an info value");
        entries.put(checked(key), value);
    }

    /** Sets a value of the runtime's own, which is cut short if need be and left out if it is empty. */
    public void describe(String key, String value) {
        if (!value.isEmpty()) {
            set(key, value.substring(0, Math.min(value.length(), VALUE_LIMIT)));
        }
    }

    public @Nullable String get(String key) {
        return entries.get(checked(key));
    }

    public void delete(String key) {
        if (entries.remove(checked(key)) == null) {
            throw ErrorClass.INFO_NOKEY.error("the info has no key \"" + key + "\"");
        }
    }

    public int size() {
        return entries.size();
    }

    public String key(int index) {
        return List.copyOf(entries.keySet())
                .get(Arguments.below(index, size(), ErrorClass.ARG, "the index of the key"));
    }

    /** Sets every entry of {@code other} here, and returns this. */
    public Hints include(Hints other) {
        entries.putAll(other.entries);
        return this;
    }

    public Hints copy() {
        return new Hints().include(this);
    }

    private static String checked(String key) {
        checkLength(key, KEY_LIMIT, ErrorClass.INFO_KEY, "an info key");
        return key;
    }

    private static void checkLength(@Nullable String text, int limit, ErrorClass errorClass, String what) {
        if (text == null || text.isEmpty() || text.length() > limit) {
            throw errorClass.error(what + " must have 1 to " + limit + " characters, and this one "
                    + (text == null ? "is null" : "has " + text.length()));
        }
    }
}
