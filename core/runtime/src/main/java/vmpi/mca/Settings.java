package vmpi.mca;

import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** The values that the user gave, by setting name. Immutable. */
public final class Settings {
    public static final String PREFIX = "mpi.";
    public static final Settings DEFAULTS = new Settings(Map.of());

    private final Map<String, String> values;

    public Settings(Map<String, String> values) {
        this.values = Collections.unmodifiableMap(new TreeMap<>(values));
    }

    /** The {@code mpi.*} entries of {@code properties}. */
    public static Settings of(Properties properties) {
        Map<String, String> values = new TreeMap<>();
        for (String name : properties.stringPropertyNames()) {
            if (name.startsWith(PREFIX)) {
                values.put(name, properties.getProperty(name));
            }
        }
        return new Settings(values);
    }

    /** The setting that {@code --mca a_b} names: {@code mpi.a.b}. */
    public static String nameOfMca(String parameter) {
        return PREFIX + parameter.toLowerCase(Locale.ROOT).replace('_', '.');
    }

    /** Returns the given value or the default, and throws {@link ConfigurationException} at a bad one. */
    public <T> T get(Setting<T> setting) {
        return setting.parse(values.getOrDefault(setting.name(), setting.defaultValue()));
    }

    public boolean has(Setting<?> setting) {
        return values.containsKey(setting.name());
    }

    /** These settings, with {@code overrides} winning where both give a value. */
    public Settings with(Settings overrides) {
        Map<String, String> merged = new TreeMap<>(values);
        merged.putAll(overrides.values);
        return new Settings(merged);
    }

    public Settings with(Setting<?> setting, Object value) {
        return with(new Settings(Map.of(setting.name(), value.toString())));
    }

    public Map<String, String> asMap() {
        return values;
    }
}
